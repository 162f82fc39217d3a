"""Gets a submission's records from the sandbox, and has them judged against the reference's."""
