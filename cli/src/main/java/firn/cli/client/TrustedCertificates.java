package firn.cli.client;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;

/// The driver takes its trust only from the JVM's trust store, so that is replaced.
public final class TrustedCertificates {
    /// The format needs one, but certificates are public.
    private static final String PASSWORD = "public";

    private TrustedCertificates() {}

    public static void install(Path pemFile) throws IOException {
        if (!Files.isReadable(pemFile)) {
            throw new ClientFailure("Cannot read %s.".formatted(pemFile));
        }
        Path file = Files.createTempFile("firn-trust", ".p12");
        file.toFile().deleteOnExit();
        try (InputStream pem = Files.newInputStream(pemFile);
                OutputStream out = Files.newOutputStream(file)) {
            KeyStore store = KeyStore.getInstance("PKCS12");
            store.load(null, null);
            for (Certificate certificate :
                    CertificateFactory.getInstance("X.509").generateCertificates(pem)) {
                store.setCertificateEntry(Integer.toString(store.size()), certificate);
            }
            if (store.size() == 0) {
                throw new GeneralSecurityException("empty");
            }
            store.store(out, PASSWORD.toCharArray());
        } catch (GeneralSecurityException _) {
            throw new ClientFailure("%s must hold certificates in PEM.".formatted(pemFile));
        }
        System.setProperty("javax.net.ssl.trustStore", file.toString());
        System.setProperty("javax.net.ssl.trustStorePassword", PASSWORD);
    }
}
