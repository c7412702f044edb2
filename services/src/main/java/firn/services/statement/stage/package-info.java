/// Stages and file formats, and the statements that move their files: PUT, GET, LIST, REMOVE and COPY.
///
/// **Invariant:** a statement reaches a stage only through `StagePath`, which checks its privilege. A load's rows
/// commit
/// together with its history, so a file loads once.
package firn.services.statement.stage;
