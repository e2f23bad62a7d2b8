#include "common/service/tls.h"

#include <absl/strings/str_cat.h>
#include <openssl/err.h>
#include <openssl/pem.h>
#include <openssl/ssl.h>
#include <openssl/x509v3.h>

#include <memory>

#include "common/service/security_flags.h"

namespace cumulo {
namespace {

template <class Object, auto Free>
using Owned = std::unique_ptr<Object, decltype([](Object* object) { Free(object); })>;
using Certificate = Owned<X509, X509_free>;
using Key = Owned<EVP_PKEY, EVP_PKEY_free>;

// Without this, OpenSSL asks for a password on the terminal.
int NoPassword(char*, int, int, void*) { return -1; }

std::vector<Certificate> ParseCertificates(const std::string& pem) {
  const Owned<BIO, BIO_free> text(BIO_new_mem_buf(pem.data(), static_cast<int>(pem.size())));
  std::vector<Certificate> certificates;
  while (X509* next = PEM_read_bio_X509(text.get(), nullptr, NoPassword, nullptr)) {
    certificates.emplace_back(next);
  }
  ERR_clear_error();  // The end of the text counts as one.
  return certificates;
}

Key ParseKey(const std::string& pem) {
  const Owned<BIO, BIO_free> text(BIO_new_mem_buf(pem.data(), static_cast<int>(pem.size())));
  return Key(PEM_read_bio_PrivateKey(text.get(), nullptr, NoPassword, nullptr));
}

absl::Status NoCertificate(const std::string& flag) {
  return absl::InvalidArgumentError(flag + ": the file holds no certificate in PEM, which starts " +
                                    "with -----BEGIN CERTIFICATE-----");
}

absl::Status CheckIdentity(const Identity& identity, const std::string& cert_flag,
                           const std::string& key_flag) {
  const std::vector<Certificate> chain = ParseCertificates(identity.chain);
  if (chain.empty()) return NoCertificate(cert_flag);
  const Key key = ParseKey(identity.key);
  if (!key) {
    return absl::InvalidArgumentError(
        key_flag + ": the file holds no private key in PEM, or the key has a password");
  }
  if (X509_check_private_key(chain[0].get(), key.get()) != 1) {
    return absl::InvalidArgumentError(
        absl::StrCat(key_flag, " is not the key of the first certificate in ", cert_flag));
  }
  if (X509_cmp_current_time(X509_get0_notAfter(chain[0].get())) < 0) {
    return absl::InvalidArgumentError(cert_flag + ": the certificate has expired; renew it");
  }
  const Owned<SSL_CTX, SSL_CTX_free> trial(SSL_CTX_new(TLS_method()));
  if (ConfigureTlsServer(*trial, identity, "")) return absl::OkStatus();
  return absl::InvalidArgumentError(
      cert_flag + ": OpenSSL finds the certificate's key or signature too weak; make a new one");
}

}  // namespace

absl::StatusOr<std::optional<Identity>> Identity::Read(const std::string& prefix,
                                                       const std::optional<std::string>& cert_file,
                                                       const std::optional<std::string>& key_file) {
  const std::string cert_flag = prefix + "cert";
  const std::string key_flag = prefix + "key";
  if (!cert_file && !key_file) return std::nullopt;
  if (!cert_file || !key_file) {
    return absl::InvalidArgumentError(absl::StrCat("give both ", cert_flag, " and ", key_flag));
  }
  Identity identity;
  CUMULO_ASSIGN_OR_RETURN(identity.chain, ReadFlagFile(cert_flag, *cert_file));
  CUMULO_ASSIGN_OR_RETURN(identity.key, ReadFlagFile(key_flag, *key_file));
  CUMULO_RETURN_IF_ERROR(CheckIdentity(identity, cert_flag, key_flag));
  return identity;
}

absl::StatusOr<std::string> ReadAuthorities(const std::string& flag, const std::string& file) {
  CUMULO_ASSIGN_OR_RETURN(std::string pem, ReadFlagFile(flag, file));
  if (ParseCertificates(pem).empty()) return NoCertificate(flag);
  return pem;
}

bool ConfigureTlsServer(SSL_CTX& context, const Identity& identity,
                        const std::string& authorities) {
  const std::vector<Certificate> chain = ParseCertificates(identity.chain);
  bool good = !chain.empty() && SSL_CTX_set_min_proto_version(&context, TLS1_2_VERSION) == 1 &&
              SSL_CTX_use_certificate(&context, chain[0].get()) == 1 &&
              SSL_CTX_use_PrivateKey(&context, ParseKey(identity.key).get()) == 1;
  for (size_t i = 1; i < chain.size(); ++i) {
    good = good && SSL_CTX_add1_chain_cert(&context, chain[i].get()) == 1;
  }
  if (authorities.empty()) return good;
  for (const Certificate& authority : ParseCertificates(authorities)) {
    good = good && X509_STORE_add_cert(SSL_CTX_get_cert_store(&context), authority.get()) == 1;
  }
  SSL_CTX_set_verify(&context, SSL_VERIFY_PEER | SSL_VERIFY_FAIL_IF_NO_PEER_CERT, nullptr);
  // A server that verifies its callers fails each resumed session unless sessions have a context.
  constexpr unsigned char kSessions[] = "cumulo";
  return good && SSL_CTX_set_session_id_context(&context, kSessions, sizeof(kSessions)) == 1;
}

std::vector<std::string> PeerUris(const SSL& connection) {
  const X509* certificate = SSL_get0_peer_certificate(&connection);
  if (certificate == nullptr) return {};
  const Owned<GENERAL_NAMES, GENERAL_NAMES_free> names(static_cast<GENERAL_NAMES*>(
      X509_get_ext_d2i(certificate, NID_subject_alt_name, nullptr, nullptr)));
  std::vector<std::string> uris;
  for (int i = 0; i < sk_GENERAL_NAME_num(names.get()); ++i) {
    const GENERAL_NAME& name = *sk_GENERAL_NAME_value(names.get(), i);
    if (name.type != GEN_URI) continue;
    const ASN1_STRING* uri = name.d.uniformResourceIdentifier;
    uris.emplace_back(reinterpret_cast<const char*>(ASN1_STRING_get0_data(uri)),
                      ASN1_STRING_length(uri));
  }
  return uris;
}

}  // namespace cumulo
