#pragma once

#include <string>
#include <vector>

#include "common/status.h"
#include "server/store/database.h"

namespace cumulo {

// The SQL that leads from each format of the job database to the next. The first creates format 1.
using Migrations = std::vector<std::vector<std::string>>;

const Migrations& JobMigrations();

// Brings a database to the newest format, all or nothing. A newer one is FailedPrecondition.
absl::Status Migrate(Database& database, const Migrations& migrations);

}  // namespace cumulo
