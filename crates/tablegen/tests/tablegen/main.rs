//! Tests of the evaluator. `UPDATE_EXPECT=1` rewrites the expected files in `cases/`.

mod api;
mod files;
mod limits;
