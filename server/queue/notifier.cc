#include "server/queue/notifier.h"

namespace cumulo {

Notifier::Subscription::Subscription(Notifier& notifier, const std::string& topic)
    : notifier_(notifier) {
  const std::lock_guard lock(notifier_.mutex_);
  entry_ = notifier_.subscriptions_.emplace(topic, this);
}

Notifier::Subscription::~Subscription() {
  const std::lock_guard lock(notifier_.mutex_);
  notifier_.subscriptions_.erase(entry_);
}

bool Notifier::Subscription::Wait(std::chrono::milliseconds timeout) {
  std::unique_lock lock(notifier_.mutex_);
  wake_.wait_for(lock, timeout, [this] { return has_news_ || notifier_.closed_; });
  has_news_ = false;
  return !notifier_.closed_;
}

void Notifier::Notify(const std::string& topic) {
  const std::lock_guard lock(mutex_);
  for (auto [entry, end] = subscriptions_.equal_range(topic); entry != end; ++entry) {
    entry->second->has_news_ = true;
    entry->second->wake_.notify_one();
  }
}

void Notifier::Close() {
  const std::lock_guard lock(mutex_);
  closed_ = true;
  for (const auto& [topic, subscription] : subscriptions_) subscription->wake_.notify_one();
}

}  // namespace cumulo
