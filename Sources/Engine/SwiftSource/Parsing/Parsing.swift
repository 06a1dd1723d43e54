import Dispatch
import Messages
import SwiftParser
import SwiftSyntax

/// The stack and the time that the parser may use for a text of a given size.
///
/// The parser limits how deep brackets go, but recurses freely on chains such as `try try try`, and so does whatever
/// walks or frees its tree. Its look-ahead takes exponential time on brackets that are never closed, as in `[[[[`.
private struct ParserLimits {
    /// The size of a main thread's stack, which is plenty for ordinary code.
    static let usualStackBytes = 8 << 20
    /// How much of its stack the parser may fill.
    static let stackMemory = 512 << 20

    /// A stack size that cannot overflow, even if the parser is given up on and runs to the end.
    let stackBytes: Int
    let processorTime: Duration

    init(sourceBytes: Int) {
        // At worst each byte begins a level of recursion. This is several times the largest level that is known.
        let stackBytesForEachByte = 64 << 10
        stackBytes = Self.usualStackBytes + sourceBytes * stackBytesForEachByte

        // Ordinary code takes a microsecond or two for each byte, and the densest ten.
        let timeForAnyText = Duration.seconds(2)
        let timeForEachByte = Duration.microseconds(20)
        processorTime = timeForAnyText + timeForEachByte * sourceBytes
    }
}

/// A box for the parser's result. Its thread writes it, and it is read only once that has ended.
private final class ResultBox<Value>: @unchecked Sendable {
    var value: Value?
}

/// Parses any text at all and returns what `read` makes of its tree, or nil if it takes too much time or memory.
///
/// The tree must not leave `read`, which runs on a stack that is deep enough for it.
func parse<Value: Sendable>(_ source: String, read: @escaping @Sendable (SourceFileSyntax) -> Value) -> Value? {
    guard !hasAbsurdlyManyOpenBrackets(source) else { return nil }
    let allowance = ParserLimits(sourceBytes: source.utf8.count)
    let parsed = DispatchSemaphore(value: 0)
    let resultBox = ResultBox<Value>()
    let work: @Sendable () -> Void = {
        let tree = Parser.parse(source: source)
        parsed.signal()
        resultBox.value = read(tree)
    }
    // A limit on address space must not keep ordinary code from being read.
    let thread =
        LargeStackThread(stackBytes: allowance.stackBytes, work)
        ?? LargeStackThread(stackBytes: ParserLimits.usualStackBytes, work)
    guard let thread else { return nil }

    let timeBetweenLooks = DispatchTimeInterval.milliseconds(100)
    while parsed.wait(timeout: .now() + timeBetweenLooks) == .timedOut {
        if thread.processorTime > allowance.processorTime || thread.hasUsed(stackBytes: ParserLimits.stackMemory) {
            thread.abandon()
            return nil
        }
    }
    thread.join()
    return resultBox.value
}

/// Parses a user's source, with the quotes and spaces of a web page made plain, and returns what `make` builds from the
/// tree and that text. Throws if parsing takes too much time or memory.
func read<Value: Sendable>(
    _ source: String, name: String, as make: @escaping @Sendable (SourceFileSyntax, String) -> Value
) throws(Failure) -> Value {
    guard let text = normalizingQuotesAndSpaces(source), let value = parse(text, read: { make($0, text) }) else {
        throw .nestedTooDeeply(name)
    }
    return value
}

extension Failure {
    package static func nestedTooDeeply(_ name: String) -> Failure {
        Failure(
            tr("\(name) is nested too deeply to be read."),
            fix: tr("Look for brackets that are opened and never closed."))
    }
}

/// Whether a text has too many open brackets to parse. The parser cannot be stopped once it has begun, and on such a
/// text it would go on to fill the memory.
private func hasAbsurdlyManyOpenBrackets(_ source: String) -> Bool {
    // The compiler allows 256. The rest is room for those in strings and comments, which are counted too.
    let mostOpenBrackets = 10_000
    var openBrackets = 0
    for byte in source.utf8 {
        switch Unicode.Scalar(byte) {
        case "(", "[", "{": openBrackets += 1
        case ")", "]", "}": openBrackets = max(openBrackets - 1, 0)
        default: continue
        }
        if openBrackets > mostOpenBrackets { return true }
    }
    return false
}
