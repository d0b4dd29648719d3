// Conditions in SQL that the journal and pruning share.

/** For a row of the journal: its plan changed something, whether or not that has been taken back since. */
export const WAS_EFFECTIVE =
  "EXISTS (SELECT 1 FROM steps WHERE steps.run_id = journal.run_id AND result ->> 'state' IN ('done', 'undone'))";
/** For a row of steps: it went out, or may have. */
export const HAS_LEFT =
  "(result ->> 'state' IN ('unknown', 'differs', 'started') OR result -> 'receipt' ->> 'said' IS NOT NULL)";
