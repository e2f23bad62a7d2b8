#include "tests/oracle/eddy_models.h"

#include <algorithm>
#include <cmath>

namespace cumulo::oracle {
namespace {

template <class F>
Matrix MatrixOf(const F& entry) {
  Matrix m;
  for (int i = 0; i < 9; ++i) m[i / 3][i % 3] = entry(i / 3, i % 3);
  return m;
}

Matrix Transposed(const Matrix& m) {
  return MatrixOf([&](int i, int j) { return m[j][i]; });
}
Matrix Product(const Matrix& a, const Matrix& b) {
  return MatrixOf(
      [&](int i, int j) { return a[i][0] * b[0][j] + a[i][1] * b[1][j] + a[i][2] * b[2][j]; });
}
double Trace(const Matrix& m) { return m[0][0] + m[1][1] + m[2][2]; }
double Inner(const Matrix& a, const Matrix& b) { return Trace(Product(a, Transposed(b))); }
Matrix Symmetrised(const Matrix& m) {
  return MatrixOf([&](int i, int j) { return (m[i][j] + m[j][i]) / 2; });
}
Matrix Deviator(const Matrix& m) {
  return MatrixOf([&](int i, int j) { return Symmetrised(m)[i][j] - (i == j ? Trace(m) / 3 : 0); });
}

double SmagorinskyModel(const Matrix& g) {
  return 0.17 * 0.17 * std::sqrt(2 * Inner(Deviator(g), Deviator(g)));
}

double QrModel(const Matrix& g) {
  const Matrix s = Deviator(g);
  const double r = -Inner(Product(s, s), s) / 3;
  return std::max(r, 0.) / (Inner(s, s) / 2 + 1e-40) / 3;
}

double WaleModel(const Matrix& g) {
  const Matrix s = Symmetrised(g), d = Deviator(Product(g, g));
  return 0.55 * 0.55 * std::pow(Inner(d, d), 1.5) /
         (std::pow(Inner(s, s), 2.5) + std::pow(Inner(d, d), 1.25) + 1e-60);
}

double AmdModel(const Matrix& g) {
  return std::max(-Inner(Product(g, Transposed(g)), Deviator(g)), 0.) / (Inner(g, g) + 1e-40) / 3;
}

}  // namespace

std::map<std::string, PopulationSolver::EddyViscosity> EddyModels() {
  return {
      {"smagorinsky", SmagorinskyModel}, {"qr", QrModel}, {"wale", WaleModel}, {"amd", AmdModel}};
}

}  // namespace cumulo::oracle
