package firn.warehouse.api;

import firn.sql.type.DataType;
import java.util.List;

/// Rows from an exchange, in this order.
public record Blobs(List<DataType> types, List<Blob> blobs) implements TaskInput {}
