// swift-format-ignore-file: AlwaysUseLowerCamelCase

import Foundation
import Synchronization

/// The entry point that Swift Testing has for tools. It takes its options as JSON, and gives records as JSON.
private typealias EntryPoint =
    @convention(thin) @Sendable (
        _ options: UnsafeRawBufferPointer?, _ handler: @escaping @Sendable (UnsafeRawBufferPointer) -> Void
    ) async throws -> Bool

/// The parts of a record that are needed, in version 0 of the format.
private struct Record: Decodable {
    struct Location: Decodable {
        let fileID: String
        let line: Int
    }
    struct Issue: Decodable {
        let isKnown: Bool
        let sourceLocation: Location?
    }
    struct Line: Decodable { let text: String }
    struct Payload: Decodable {
        let kind: String
        let id, testID, name, displayName: String?
        let issue: Issue?
        let messages: [Line]?
    }

    let payload: Payload
}

/// Runs XCTest's tests, and then those of Swift Testing, one at a time so that the trace can tell them apart.
@MainActor public func __oplabRunAllTests(_ tests: [__OplabTest], files: [String]) async {
    // XCTest waits by running the run loop, which serves the main queue only from outside a task.
    if !tests.isEmpty {
        await withUnsafeContinuation { (continuation: UnsafeContinuation<Void, Never>) in
            _ = Timer.scheduledTimer(withTimeInterval: 0, repeats: false) { _ in
                MainActor.assumeIsolated { runXCTests(tests, files: files) }
                continuation.resume()
            }
        }
    }
    guard let symbol = dlsym(dlopen("libTesting.so", RTLD_NOW), "swt_abiv0_getEntryPoint") else {
        fatalError("This toolchain's Swift Testing has no entry point for tools. Run these tests with swift test.")
    }
    let address = unsafeBitCast(symbol, to: (@convention(c) () -> UnsafeRawPointer).self)()
    let json = #"{"parallel": false, "verbosity": \#(Int.min)}"#
    let options = UnsafeMutableRawBufferPointer.allocate(byteCount: json.utf8.count, alignment: 1)
    options.copyBytes(from: json.utf8)
    nonisolated(unsafe) let given = UnsafeRawBufferPointer(options)
    let translator = Translator(reporter: Reporter(files: files))
    do {
        _ = try await unsafeBitCast(address, to: EntryPoint.self)(given) { translator.take(Data($0)) }
    } catch {
        fatalError("Swift Testing could not run the tests: \(error)")
    }
    Reporter.exitUnlessFailed()
}

/// Turns Swift Testing's records into reports.
private final class Translator: Sendable {
    private let reporter: Reporter
    /// The name of each test function, by its id. Suites have none here, and so are not reported.
    private let names = Mutex<[String: String]>([:])

    init(reporter: Reporter) { self.reporter = reporter }

    func take(_ json: Data) {
        guard let payload = try? JSONDecoder().decode(Record.self, from: json).payload else { return }
        if payload.kind == "function", let id = payload.id {
            names.withLock { $0[id] = payload.displayName ?? payload.name }
        }
        let name = names.withLock { $0[payload.testID ?? ""] }
        switch (payload.kind, name) {
        case ("testStarted", let name?): reporter.report(.began, name)
        case ("testSkipped", let name?): reporter.report(.skipped, name)
        case ("testEnded", let name?): reporter.report(.ended, name)
        case ("issueRecorded", _) where payload.issue?.isKnown == false:
            let place = payload.issue?.sourceLocation
            reporter.report(
                .failed, name ?? payload.testID ?? "",
                message: (payload.messages ?? []).map(\.text).joined(separator: " - "),
                file: place?.fileID,
                line: place?.line ?? 0)
        default: break
        }
    }
}
