//! Every refusal becomes one kind of exception.

use pyo3::PyErr;
use pyo3::exceptions::PyValueError;

pyo3::create_exception!(sinew, SinewError, PyValueError, "Input that Sinew refuses. The message names the cause.");

/// For `map_err`. It has the whole chain of causes.
pub fn refused(cause: impl std::fmt::Display) -> PyErr {
    SinewError::new_err(format!("{cause:#}"))
}
