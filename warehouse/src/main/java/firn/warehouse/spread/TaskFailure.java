package firn.warehouse.spread;

import firn.sql.SqlException;
import firn.warehouse.api.Reply;
import firn.warehouse.api.Wire;

/// An order has failed its statement, as it would on any node. It has no message, which could quote a user's value.
public final class TaskFailure extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final byte[] reply;

    public TaskFailure(byte[] reply) {
        super(null, null, false, false);
        this.reply = reply;
    }

    public SqlException toException() {
        return ((Reply.Failed) Wire.decode(reply, Reply.class)).exception();
    }
}
