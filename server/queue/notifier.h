#pragma once

#include <chrono>
#include <condition_variable>
#include <map>
#include <mutex>
#include <string>

namespace cumulo {

// Wakes the threads that wait for news on a topic. It carries no data: they read the store.
class Notifier {
 public:
  // Make it before reading the store, so that no news falls between the read and the wait.
  class Subscription {
   public:
    Subscription(Notifier& notifier, const std::string& topic);
    Subscription(const Subscription&) = delete;
    ~Subscription();

    // Waits for news since the last wait, or for the timeout. False once the notifier is closed.
    bool Wait(std::chrono::milliseconds timeout);

   private:
    friend class Notifier;

    Notifier& notifier_;
    std::multimap<std::string, Subscription*>::iterator entry_;
    std::condition_variable wake_;
    bool has_news_ = false;
  };

  void Notify(const std::string& topic);
  // Ends every wait, now and later.
  void Close();

 private:
  std::mutex mutex_;
  std::multimap<std::string, Subscription*> subscriptions_;
  bool closed_ = false;
};

}  // namespace cumulo
