import Platform
import Testing

/// Whether this is `make test-all`, as opposed to the quick `make test`.
let runsEverything = Environment.value("OPLAB_TESTS") == "all"

extension Trait where Self == ConditionTrait {
    /// Marks a test that only `make test-all` runs.
    static var slow: Self { .enabled(if: runsEverything, "make test-all runs it") }

    /// Marks a test of a page. `make test` skips it on a machine with no browser, and `make test-all` fails there.
    static var needsBrowser: Self {
        .enabled(if: runsEverything || Environment.find("chromedriver") != nil, "needs Chromium and its driver")
    }
}
