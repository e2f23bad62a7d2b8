#pragma once

#include <absl/strings/str_cat.h>

#include <string>

#include "cumulo/v1/job.pb.h"

namespace cumulo {

// A log in brief, such as "QUEUED RUNNING on:cpu 0 10 warning:slow SUCCEEDED". A number is a
// sample's step, and progress is left out.
template <class Events>
std::string Story(const Events& events) {
  std::string story;
  for (const v1::Event& event : events) {
    if (event.has_state()) absl::StrAppend(&story, " ", v1::Summary::State_Name(event.state()));
    if (event.has_device()) absl::StrAppend(&story, " on:", event.device());
    if (event.has_sample()) absl::StrAppend(&story, " ", event.sample().step());
    if (event.has_warning()) absl::StrAppend(&story, " warning:", event.warning().code());
  }
  return story.erase(0, 1);
}

}  // namespace cumulo
