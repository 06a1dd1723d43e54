// swift-format-ignore-file: AlwaysUseLowerCamelCase

import Foundation
import XCTest

/// One method of an `XCTestCase`.
public struct __OplabTest: @unchecked Sendable {
    fileprivate let type: XCTestCase.Type
    fileprivate let name: String
    fileprivate let body: (XCTestCase) throws -> Void

    public init(_ type: XCTestCase.Type, _ name: String, running body: @escaping @MainActor (XCTestCase) throws -> Void)
    {
        self.type = type
        self.name = name
        self.body = { test in
            nonisolated(unsafe) let test = test
            try MainActor.assumeIsolated { try body(test) }
        }
    }

    public init(
        _ type: XCTestCase.Type, _ name: String, awaiting body: @escaping @Sendable (XCTestCase) async throws -> Void
    ) {
        self.type = type
        self.name = name
        self.body = { test in try asyncTest { (test: XCTestCase) in { try await body(test) } }(test)() }
    }
}

/// Stands in for a class's `defaultTestSuite`, by which a playground runs its tests.
public struct __OplabSuite {
    private let tests: [__OplabTest]
    private let files: [String]

    public init(of type: XCTestCase.Type, among tests: [__OplabTest], files: [String]) {
        self.tests = tests.filter { $0.type == type }
        self.files = files
    }

    public func run() { MainActor.assumeIsolated { [tests, files] in runXCTests(tests, files: files) } }
}

/// Runs a program's tests, when all of them are XCTest's.
@MainActor public func __oplabRunXCTests(_ tests: [__OplabTest], files: [String]) {
    runXCTests(tests, files: files)
    Reporter.exitUnlessFailed()
}

/// Runs the tests one after another. `XCTMain` would print a log of its own, and exit even after a failure.
@MainActor func runXCTests(_ tests: [__OplabTest], files: [String]) {
    let observer = Observer(reporter: Reporter(files: files))
    XCTestObservationCenter.shared.addTestObserver(observer)
    defer { XCTestObservationCenter.shared.removeTestObserver(observer) }
    for (index, test) in tests.enumerated() {
        if index == 0 || tests[index - 1].type != test.type { test.type.setUp() }
        test.type.init(name: test.name, testClosure: test.body).run()
        if index == tests.count - 1 || tests[index + 1].type != test.type { test.type.tearDown() }
    }
}

private final class Observer: XCTestObservation {
    private let reporter: Reporter

    init(reporter: Reporter) { self.reporter = reporter }

    func testCaseWillStart(_ test: XCTestCase) { reporter.report(.began, test.name) }

    func testCase(
        _ test: XCTestCase, didFailWithDescription description: String, inFile file: String?, atLine line: Int
    ) {
        let hasExpired = description.hasPrefix("Asynchronous wait failed - Exceeded timeout")
        // XCTest puts a dash before the assertion's own message, even if there is none.
        let message = description.hasSuffix(" - ") ? String(description.dropLast(3)) : description
        reporter.report(hasExpired ? .expired : .failed, test.name, message: message, file: file, line: line)
    }

    func testCaseDidFinish(_ test: XCTestCase) {
        reporter.report(test.testRun?.hasBeenSkipped == true ? .skipped : .ended, test.name)
    }
}
