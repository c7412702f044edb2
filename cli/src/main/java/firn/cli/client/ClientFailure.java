package firn.cli.client;

/// Why a client of the server stops. Its message is all that the user needs.
public final class ClientFailure extends RuntimeException {
    private static final long serialVersionUID = 1;

    public ClientFailure(String message) {
        super(message);
    }
}
