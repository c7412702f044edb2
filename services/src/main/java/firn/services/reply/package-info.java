/// How a statement ends, in terms that no protocol owns, and the form in which the catalog keeps that.
///
/// **Invariant:** rows and failures read back as they were stored, so a retry gets its first reply. `StoredOutcomeTest`
/// holds this.
package firn.services.reply;
