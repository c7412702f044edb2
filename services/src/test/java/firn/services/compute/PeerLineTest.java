package firn.services.compute;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import firn.catalog.WarehouseLeases;
import firn.storage.crypto.Secret;
import firn.warehouse.api.Wire;
import java.io.ByteArrayOutputStream;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.Optional;
import java.util.function.IntBinaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/// What passes between two servers, as seen and changed by a tap at the holder's end.
class PeerLineTest {
    private static final Secret KEY = Secret.random();
    private static final long LEASE = 7;
    private static final int GREETING_BYTES = 60;
    private static final PeerMessage MESSAGE = new PeerMessage.Run("a task's id");

    private final ByteArrayOutputStream tapped = new ByteArrayOutputStream();

    /// The holder's socket, through which every byte that arrives goes, along with its place.
    private final class Tap extends Socket {
        private final IntBinaryOperator change;

        Tap(IntBinaryOperator change) {
            this.change = change;
        }

        @Override
        public InputStream getInputStream() throws IOException {
            return new FilterInputStream(super.getInputStream()) {
                @Override
                public int read(byte[] into, int from, int wanted) throws IOException {
                    int count = super.read(into, from, wanted);
                    for (int index = from; index < from + count; index++) {
                        int place = tapped.size();
                        tapped.write(into[index]);
                        into[index] = (byte) change.applyAsInt(place, into[index]);
                    }
                    return count;
                }
            };
        }
    }

    private final class Listener extends ServerSocket {
        Listener() throws IOException {
            super(0, 1, InetAddress.ofLiteral("127.0.0.1"));
        }

        /// The body that follows the caller's message.
        byte[] receive(IntBinaryOperator change) throws IOException {
            try (var tap = new Tap(change)) {
                implAccept(tap);
                PeerLine line = PeerLine.answer(tap, id -> Optional.of(KEY).filter(_ -> id == LEASE));
                assertThat(Wire.decode(line.receive(), PeerMessage.class)).isEqualTo(MESSAGE);
                return line.receive();
            }
        }
    }

    private byte[] pass(long leaseId, Secret key, byte[] body, IntBinaryOperator change) throws IOException {
        try (var listener = new Listener()) {
            var contact = new WarehouseLeases.Contact("127.0.0.1", listener.getLocalPort(), key.base64());
            Thread.startVirtualThread(() -> {
                try (PeerLine line = PeerLine.call(new WarehouseLeases.Lease(leaseId, 1, true, contact), 2)) {
                    line.send(MESSAGE, body);
                } catch (IOException _) {
                    // The holder has refused it.
                }
            });
            return listener.receive(change);
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 65_536, 65_537})
    void aMessageArrivesWholeAndUnread(int bytes) throws IOException {
        byte[] body = "k".repeat(bytes).getBytes(ISO_8859_1);
        assertThat(pass(LEASE, KEY, body, (_, next) -> next)).isEqualTo(body);
        assertThat(tapped.toString(ISO_8859_1)).hasSizeGreaterThan(bytes).doesNotContain("task's id", "kkkkkkkk");
    }

    @Test
    void anotherKeyOrLeaseIsRefused() {
        assertThatThrownBy(() -> pass(LEASE, Secret.random(), new byte[1], (_, next) -> next))
                .hasMessageContaining("another key");
        assertThatThrownBy(() -> pass(LEASE + 1, KEY, new byte[1], (_, next) -> next))
                .hasMessageContaining("lease");
    }

    /// The version, the caller's id, its random number, a frame's length, and a frame.
    @ParameterizedTest
    @ValueSource(ints = {10, 27, 40, GREETING_BYTES, GREETING_BYTES + 20})
    void aChangedByteIsRefused(int changed) {
        assertThatThrownBy(() -> pass(LEASE, KEY, new byte[1], (place, next) -> place == changed ? next ^ 1 : next))
                .isInstanceOf(IOException.class);
    }

    @Test
    void aRecordingIsRefused() throws IOException {
        pass(LEASE, KEY, new byte[1], (_, next) -> next);
        byte[] recording = tapped.toByteArray();
        tapped.reset();
        assertThatThrownBy(() -> pass(LEASE, KEY, new byte[1], (place, _) -> recording[place]))
                .hasMessageContaining("another key");
    }
}
