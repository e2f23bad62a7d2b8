#include "common/case/formula.h"

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <absl/strings/numbers.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_replace.h>
#include <muParser.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <numbers>
#include <vector>

#include "common/case/wording.h"
#include "common/limits.h"

namespace cumulo {
namespace {

// muparser's own functions differ between its versions, `log` most of all.
const std::map<std::string, double (*)(double)>& UnaryFunctions() {
  static const std::map<std::string, double (*)(double)> functions = {
      {"abs", std::fabs},
      {"sqrt", std::sqrt},
      {"exp", std::exp},
      {"ln", std::log},
      {"log10", std::log10},
      {"sin", std::sin},
      {"cos", std::cos},
      {"tan", std::tan},
      {"asin", std::asin},
      {"acos", std::acos},
      {"atan", std::atan},
      {"sinh", std::sinh},
      {"cosh", std::cosh},
      {"tanh", std::tanh},
      {"erf", std::erf},
      {"floor", std::floor},
      {"ceil", std::ceil},
      {"round", std::round},
      {"sign", [](double v) { return v == 0 ? 0 : v / std::fabs(v); }}};
  return functions;
}

const std::map<std::string, double (*)(double, double)>& BinaryFunctions() {
  static const std::map<std::string, double (*)(double, double)> functions = {
      {"atan2", std::atan2}, {"max", std::fmax}, {"min", std::fmin}, {"pow", std::pow}};
  return functions;
}

std::vector<std::string> BuiltInNames() {
  std::vector<std::string> names = {"x", "y", "z", "pi"};
  for (const auto& entry : UnaryFunctions()) names.push_back(entry.first);
  for (const auto& entry : BinaryFunctions()) names.push_back(entry.first);
  return names;
}

bool IsNameCharacter(char c) { return absl::ascii_isalnum(c) || c == '_'; }

// Empty if the text is within the limits.
std::string SizeFault(const std::string& text) {
  if (text.size() > kLongestFormula) {
    return absl::StrCat("it is longer than ", kLongestFormula,
                        " bytes; name its constant parts in parameters");
  }
  int depth = 0;
  for (const char c : text) {
    depth += c == '(' ? 1 : c == ')' ? -1 : 0;
    if (depth > kDeepestFormula) {
      return absl::StrCat("its brackets are nested over ", kDeepestFormula, " deep; simplify it");
    }
  }
  return "";
}

// What muparser would accept with another meaning than the user's; empty if there is nothing.
std::string HiddenFault(const std::string& text) {
  const auto known = [](char c) {
    return IsNameCharacter(c) || absl::ascii_isspace(c) ||
           absl::StrContains("+-*/^().,<>=!?:&|", c);
  };
  if (!std::ranges::all_of(text, known)) {
    return "use only plain letters, digits, round brackets and operators such as + - * / ^";
  }
  if (absl::StrContains(text, "**")) return "write powers with ^";
  const std::string without_comparisons =
      absl::StrReplaceAll(text, {{"==", ""}, {"<=", ""}, {">=", ""}, {"!=", ""}});
  if (absl::StrContains(without_comparisons, '=')) {
    return "a formula cannot assign; write only its right-hand side, or compare with ==";
  }
  return "";
}

std::string ExplainUnknownName(const std::string& name, const Parameters& parameters) {
  if (name == "log") return "log is ambiguous; write ln or log10";
  if (name == "t") return "only the modulation of a boundary's flow can use the time t";
  if (name == "x" || name == "y" || name == "z") return "a modulation is a formula in t alone";
  std::vector<std::string> known = BuiltInNames();
  for (const auto& entry : parameters) known.push_back(entry.first);
  const std::string suggestion = Suggestion(name, known);
  return absl::StrCat(Excerpt(name), " is not defined; ",
                      name.size() > 2 && absl::EndsWith(suggestion, "?")
                          ? suggestion
                          : "add it to parameters or, if it is a unit, give a bare number in SI");
}

std::string Explain(const mu::ParserError& error, const Parameters& parameters) {
  const std::string token(absl::StripAsciiWhitespace(error.GetToken()));
  switch (error.GetCode()) {
    case mu::ecUNASSIGNABLE_TOKEN:
      if (token.empty() || !absl::ascii_isalpha(token[0])) break;
      return ExplainUnknownName(token, parameters);
    case mu::ecUNEXPECTED_ARG:
    case mu::ecUNEXPECTED_ARG_SEP:
      return kDecimalPointAdvice;
    case mu::ecMISSING_PARENS:
      return "a bracket is not closed; in a list, put a formula that holds commas in quotes";
    case mu::ecUNEXPECTED_FUN:
    case mu::ecUNEXPECTED_VAL:
    case mu::ecUNEXPECTED_VAR:
      return "an operator such as * is missing before " + QuotedExcerpt(token);
    default:
      break;
  }
  return Excerpt(error.GetMsg());
}

absl::StatusOr<Formula> Constant(double number, const std::string& field) {
  if (!std::isfinite(number)) {
    return CaseError(field, "must be a finite number, but is " + ShortestText(std::fabs(number)));
  }
  return Formula(number);
}

}  // namespace

// Compiled bytecode, bound to its own point. Throws mu::ParserError.
class Formula::Parser {
 public:
  Parser(const std::string& text, const Parameters& parameters, bool in_time) : in_time_(in_time) {
    parser_.ClearConst();
    parser_.ClearFun();
    for (const auto& [name, function] : UnaryFunctions()) parser_.DefineFun(name, function);
    for (const auto& [name, function] : BinaryFunctions()) parser_.DefineFun(name, function);
    parser_.DefineConst("pi", std::numbers::pi);
    for (const auto& entry : parameters) {
      if (absl::StrContains(text, entry.first)) parser_.DefineConst(entry.first, entry.second);
    }
    parser_.SetExpr(text);
    Bind();
  }
  Parser(const Parser& other) : parser_(other.parser_), in_time_(other.in_time_) { Bind(); }
  Parser& operator=(const Parser&) = delete;

  int results() const { return parser_.GetNumResults(); }
  bool constant() const { return parser_.GetUsedVar().empty(); }
  double operator()(const Vec3& point) {
    point_ = point;
    return parser_.Eval();
  }

 private:
  void Bind() {
    parser_.DefineVar(in_time_ ? "t" : "x", &point_.x);
    if (!in_time_) {
      parser_.DefineVar("y", &point_.y);
      parser_.DefineVar("z", &point_.z);
    }
    // The first evaluation compiles the text, and is the only one that can throw.
    parser_.Eval();
  }

  mu::Parser parser_;
  bool in_time_;
  Vec3 point_;
};

absl::Status CheckParameterName(const std::string& name, const std::string& field) {
  if (name.empty() || name.size() > kLongestParameterName || absl::ascii_isdigit(name[0]) ||
      !std::ranges::all_of(name, IsNameCharacter)) {
    return CaseError(field, absl::StrCat("a parameter's name is up to ", kLongestParameterName,
                                         " letters, digits and underscores, with no digit first"));
  }
  if (name == "t" || name == "log" || std::ranges::contains(BuiltInNames(), name)) {
    return CaseError(field, name + " already has a meaning in formulas; choose another name");
  }
  return absl::OkStatus();
}

absl::StatusOr<double> EvaluateNumber(const std::string& text, const Parameters& parameters,
                                      const std::string& field) {
  google::protobuf::Value value;
  value.set_string_value(text);
  CUMULO_ASSIGN_OR_RETURN(Formula formula, Formula::Parse(value, parameters, field));
  if (!formula.constant()) {
    return CaseError(field, "is one number, so " + QuotedExcerpt(text) + " cannot use x, y or z");
  }
  return formula({});
}

bool IsSolve(const google::protobuf::Value& value) {
  return absl::AsciiStrToLower(value.string_value()) == "solve";
}

absl::StatusOr<Formula> Formula::Parse(const google::protobuf::Value& value,
                                       const Parameters& parameters, const std::string& field) {
  return Compile(value, parameters, field, false);
}

absl::StatusOr<Formula> Formula::ParseInTime(const google::protobuf::Value& value,
                                             const Parameters& parameters,
                                             const std::string& field) {
  return Compile(value, parameters, field, true);
}

absl::StatusOr<Formula> Formula::Compile(const google::protobuf::Value& value,
                                         const Parameters& parameters, const std::string& field,
                                         bool in_time) {
  if (value.has_number_value() || value.kind_case() == google::protobuf::Value::KIND_NOT_SET) {
    return Constant(value.number_value(), field);
  }
  if (!value.has_string_value()) return CaseError(field, "must be a number or a formula");
  const std::string& text = value.string_value();
  // YAML spells the numbers that are not finite .inf and .nan.
  const std::string plain =
      absl::StrReplaceAll(absl::AsciiStrToLower(text), {{".inf", "inf"}, {".nan", "nan"}});
  if (double number = 0; absl::SimpleAtod(plain, &number)) return Constant(number, field);

  const auto refuse = [&](const std::string& reason) {
    return CaseError(field,
                     "cannot read " + QuotedExcerpt(text) + " as a number or formula: " + reason);
  };
  if (const std::string fault = SizeFault(text); !fault.empty()) return refuse(fault);
  if (const std::string fault = HiddenFault(text); !fault.empty()) return refuse(fault);
  try {
    Formula formula;
    formula.parser_ = std::make_unique<Parser>(text, parameters, in_time);
    if (formula.parser_->results() != 1) return refuse(kDecimalPointAdvice);
    if (formula.parser_->constant()) return Constant(formula({}), field);
    return formula;
  } catch (const mu::ParserError& error) {
    return refuse(Explain(error, parameters));
  }
}

Formula::Formula(double constant) : constant_(constant) {}
Formula::Formula(const Formula& other) { *this = other; }
Formula::~Formula() = default;

Formula& Formula::operator=(const Formula& other) {
  if (this == &other) return *this;
  constant_ = other.constant_;
  parser_ = other.parser_ ? std::make_unique<Parser>(*other.parser_) : nullptr;
  return *this;
}

bool Formula::constant() const { return parser_ == nullptr; }

double Formula::operator()(const Vec3& point) { return parser_ ? (*parser_)(point) : constant_; }

absl::StatusOr<VectorFormula> VectorFormula::Parse(
    const google::protobuf::RepeatedPtrField<google::protobuf::Value>& values,
    const Parameters& parameters, const std::string& field) {
  if (values.size() > 3) return CaseError(field, "has more than three components");
  VectorFormula vector;
  const std::array components = {&vector.x_, &vector.y_, &vector.z_};
  for (int axis = 0; axis < values.size(); ++axis) {
    CUMULO_ASSIGN_OR_RETURN(*components[axis],
                            Formula::Parse(values[axis], parameters, ItemPath(field, axis)));
  }
  return vector;
}

}  // namespace cumulo
