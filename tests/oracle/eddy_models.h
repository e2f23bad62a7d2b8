#pragma once

#include <map>
#include <string>

#include "tests/oracle/population_solver.h"

namespace cumulo::oracle {

// By their names in a case file, with their usual constants, for cells of size 1.
std::map<std::string, PopulationSolver::EddyViscosity> EddyModels();

}  // namespace cumulo::oracle
