package firn.server;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;

class UploadSlotsTest {
    @Test
    void aUserAndAnAccountEachLeaveRoomForOthers() {
        var slots = new UploadSlots();
        Runnable first = slots.take(1, 10);
        slots.take(1, 10);
        assertThatThrownBy(() -> slots.take(1, 10)).hasMessageContaining("2 of your files");
        slots.take(1, 11);
        assertThatThrownBy(() -> slots.take(1, 12)).hasMessageContaining("3 of this account's files");
        slots.take(2, 20);
        assertThatThrownBy(() -> slots.take(3, 30)).hasMessageContaining("4 files");
        first.run();
        slots.take(3, 30);
    }
}
