#include "store/fleet/tls.h"

#include <openssl/err.h>
#include <openssl/ssl.h>

#include <new>

#include "base/error.h"

namespace riddle {
namespace {

void require(int result, const std::string& name) {
  if (result == 1) return;
  if (const auto code = ERR_peek_error(); ERR_SYSTEM_ERROR(code)) {
    ERR_clear_error();
    fail_system(name, "cannot be used for TLS", {ERR_GET_REASON(code), std::generic_category()});
  }
  fail_at(name, "cannot be used for TLS: {}", take_tls_fault(nullptr));
}

void load_certificates(SSL_CTX* context, const FleetSettings& fleet) {
  if (fleet.ca_file.empty()) {
    require(SSL_CTX_set_default_verify_paths(context), "the system's authorities");
  } else {
    require(SSL_CTX_load_verify_file(context, fleet.ca_file.c_str()), fleet.ca_file);
  }
  if (fleet.cert_file.empty()) return;
  const std::string& key = fleet.key_file.empty() ? fleet.cert_file : fleet.key_file;
  // Or OpenSSL would ask the terminal for the phrase of a locked key.
  SSL_CTX_set_default_passwd_cb(context, [](char*, int, int, void*) { return -1; });
  require(SSL_CTX_use_certificate_chain_file(context, fleet.cert_file.c_str()), fleet.cert_file);
  require(SSL_CTX_use_PrivateKey_file(context, key.c_str(), SSL_FILETYPE_PEM), key);
}

}  // namespace

Stream with_tls(Stream plain, const FleetSettings& fleet) {
  const std::unique_ptr<SSL_CTX, decltype(&SSL_CTX_free)> context(SSL_CTX_new(TLS_client_method()),
                                                                  SSL_CTX_free);
  if (!context) throw std::bad_alloc();
  SSL_CTX_set_verify(context.get(), SSL_VERIFY_PEER, nullptr);
  SSL_CTX_set_min_proto_version(context.get(), TLS1_2_VERSION);
  load_certificates(context.get(), fleet);

  Stream secure(BIO_new_ssl(context.get(), 1), BIO_free_all);
  if (!secure) throw std::bad_alloc();
  SSL* session = nullptr;
  BIO_get_ssl(secure.get(), &session);
  const std::string& host = fleet.redis.host;
  require(SSL_set1_host(session, host.c_str()), host);
  SSL_set_tlsext_host_name(session, host.c_str());
  BIO_push(secure.get(), plain.release());
  return secure;
}

std::string take_tls_fault(BIO* stream) {
  const auto code = ERR_get_error();
  ERR_clear_error();
  SSL* session = nullptr;
  if (stream != nullptr) BIO_get_ssl(stream, &session);
  if (session != nullptr && SSL_get_verify_result(session) != X509_V_OK) {
    return fmt::format("its certificate is refused: {}",
                       X509_verify_cert_error_string(SSL_get_verify_result(session)));
  }
  if (ERR_SYSTEM_ERROR(code)) return std::generic_category().message(ERR_GET_REASON(code));
  const char* reason = code == 0 ? nullptr : ERR_reason_error_string(code);
  return reason == nullptr ? "" : reason;
}

}  // namespace riddle
