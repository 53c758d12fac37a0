package dev.carryover.postgres;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.carryover.Carryover;
import dev.carryover.store.MemoryStore;
import java.io.InputStream;
import java.nio.file.Files;
import java.security.KeyStore;
import java.security.cert.CertificateFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/// Tests TLS, the parameters of `url`, and connection poolers.
class PostgresConnectionTest {
  private final TestServer server = TestServer.INSTANCE;
  private final String schema = TestServer.generateSchemaName();

  private MemoryStore openStore(String query) {
    return server.openStore(schema, "url", server.getUrl() + "?" + query);
  }

  private SSLContext createTrustingContext() throws Exception {
    KeyStore trustStore = KeyStore.getInstance(KeyStore.getDefaultType());
    trustStore.load(null, null);
    try (InputStream certificate = Files.newInputStream(server.getCertificateFile())) {
      trustStore.setCertificateEntry(
          "server", CertificateFactory.getInstance("X.509").generateCertificate(certificate));
    }
    TrustManagerFactory trustManagers = TrustManagerFactory.getInstance("PKIX");
    trustManagers.init(trustStore);
    SSLContext context = SSLContext.getInstance("TLS");
    context.init(null, trustManagers.getTrustManagers(), null);
    return context;
  }

  @ParameterizedTest
  @ValueSource(strings = {"sslmode=verify-full", "sslrootcert=system&channel_binding=require"})
  void openVerifiesCertificateWithJvmTrustStore(String query) throws Exception {
    assertThatThrownBy(() -> openStore(query)).hasMessageContaining("failed the TLS handshake");

    SSLContext originalContext = SSLContext.getDefault();
    SSLContext.setDefault(createTrustingContext());
    try (MemoryStore store = openStore(query)) {
      assertThat(store.checkIntegrity()).isEmpty();
    } finally {
      SSLContext.setDefault(originalContext);
    }
  }

  @Test
  void openUsesRootCertificateFile() {
    try (MemoryStore store =
        openStore("sslmode=verify-full&sslrootcert=" + server.getCertificateFile())) {
      assertThat(store.checkIntegrity()).isEmpty();
    }
  }

  @Test
  void openThrowsWhenRequiredChannelBindingIsUnavailable() {
    assertThatThrownBy(() -> openStore("sslmode=disable&channel_binding=require"))
        .hasMessageContaining("Channel Binding");
  }

  @Test
  void openRejectsUnknownParameter() {
    assertThatThrownBy(() -> openStore("ssl_mode=verify-full"))
        .hasMessageContaining("the parameter 'ssl_mode'");
  }

  @Test
  void writesSucceedBehindTransactionPooler() throws Exception {
    try (TestServer.Pooler pooler = server.startPooler();
        Carryover first = openEngine(pooler.url());
        Carryover second = openEngine(pooler.url())) {
      for (int index = 0; index < 10; index++) {
        first.project("shop").remember("Service alpha" + index + " is deployed on Fridays");
        second.project("blog").remember("Endpoint beta" + index + " speaks gRPC");
      }

      assertThat(second.project("shop").recall("alpha9")).hasSize(1);
    }
  }

  private Carryover openEngine(String url) {
    return Carryover.builder().store(server.openStore(schema, "url", url)).build();
  }
}
