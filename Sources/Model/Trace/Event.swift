/// One thing that happened in a run. Every view, and every finding, is made from a list of these.
package struct Event: Sendable, Equatable {
    package enum Kind: Sendable, Equatable {
        indirect case begin(Beginning)
        case note(String)
        case kvo(Change)
        case output(String, Channel)
        indirect case operation(OperationCall)
        /// The value of a flag, seen without a notification.
        case flag(FlagReading)
        case queue(QueueSettings)
        case work(Work)
        /// `depth` counts the statements that it runs inside of.
        case statement(column: Int, depth: Int)
        indirect case display(Display)
        case sleep(seconds: Double)
        case hold(Hold)
        /// What a thread was doing when the run was stopped.
        indirect case thread(ThreadState)
        /// Work that had not begun when the run was stopped.
        indirect case pending(Pending)
        indirect case race(Race)
        indirect case crash(Crash)
        indirect case finding(Finding)
        indirect case end(Ending)
    }

    package var kind: Kind
    /// Seconds since the program's first line.
    package var time: Double?
    /// Threads are numbered as they appear, and the main thread is 1.
    package var thread: Int?
    /// The operation that it happened to, or on whose behalf.
    package var op: String?
    package var place: Place?

    package static let mainThread: Int = 1

    package init(_ kind: Kind, time: Double? = nil, thread: Int? = nil, op: String? = nil, place: Place? = nil) {
        self.kind = kind
        self.time = time
        self.thread = thread
        self.op = op
        self.place = place
    }

    package init(_ finding: Finding) { self.init(.finding(finding), op: finding.op, place: finding.place) }
}

/// A line of the program.
package struct Place: Sendable, Hashable, Comparable, Decodable {
    /// An index into the sources that the trace begins with.
    package var file: Int
    package var line: Int

    package init(file: Int = 0, line: Int) {
        self.file = file
        self.line = line
    }

    package static func < (left: Place, right: Place) -> Bool { (left.file, left.line) < (right.file, right.line) }
}

package struct SourceFile: Sendable, Hashable, Decodable {
    package var name: String
    package var text: String

    package init(name: String, text: String) {
        self.name = name
        self.text = text
    }

    package var lines: [Substring] {
        let lines = text.split(separator: "\n", omittingEmptySubsequences: false)
        return lines.last == "" ? lines.dropLast() : lines
    }
}

package struct Beginning: Sendable, Equatable {
    package static let currentFormat: Int = 1

    package var format: Int = currentFormat
    package var title: String
    package var timeout: Double?
    /// A trace carries its sources, so that it can be stepped through anywhere.
    package var sources: [SourceFile]

    package init(title: String, timeout: Double? = nil, sources: [SourceFile] = []) {
        self.title = title
        self.timeout = timeout
        self.sources = sources
    }

    /// `line 12` reads better than a file name when there is only one file.
    package func fileName(of place: Place) -> String? {
        sources.count > 1 && sources.indices.contains(place.file) ? sources[place.file].name : nil
    }
}

package enum Channel: String, Sendable, Decodable { case stdout, stderr, log }

package enum Outcome: String, Sendable, Decodable, CaseIterable {
    case completed, hung, crashed, interrupted
    case overLimit = "over-limit"
}

package struct Ending: Sendable, Equatable {
    package var outcome: Outcome
    /// Nothing was left that could have woken the program.
    package var isStuck: Bool = false
    /// Statement events passed their budget, and the later ones are missing.
    package var isThinned: Bool = false
    /// The program called `exit` itself.
    package var exitStatus: Int?
    /// Which limit was passed, in words.
    package var limit: String?

    package init(_ outcome: Outcome) { self.outcome = outcome }
}
