import FoundationEssentials

/// Why some text is not a whole trace.
package enum TraceFault: Error, Equatable {
    case notATrace
    case newerFormat(Int)
    case damaged(line: Int)
    /// The text stops before its `end` event.
    case truncated(line: Int)
    /// The caller asked for the reading to stop.
    case stopped
}

extension Trace {
    /// Reads what `run --json` printed. Kinds and fields that it does not know are skipped.
    package init(jsonLines text: String, shouldStop: () -> Bool = { false }) throws(TraceFault) {
        let decoder = JSONDecoder()
        let lines = text.utf8.split(separator: UInt8(ascii: "\n"), omittingEmptySubsequences: false).enumerated()
            .filter { !$1.allSatisfy { $0 == UInt8(ascii: " ") || $0 == UInt8(ascii: "\t") } }
            .map { (number: $0 + 1, json: $1) }

        // The tutorial prints events of its own before a run's.
        let headers = lines.lazy.map { try? decoder.decode(Header.self, from: Data($0.json)) }
        let header = headers.first { $0?.isOfAnUnknownKind != true } ?? nil
        guard header?.event == "begin", let format = header?.format, format > 0 else { throw .notATrace }
        guard format <= Beginning.currentFormat else { throw .newerFormat(format) }

        self.init()
        let lastLine = lines.last?.number ?? 1
        for (number, json) in lines {
            if shouldStop() { throw .stopped }
            guard let decoded = try? decoder.decode(DecodedEvent.self, from: Data(json)) else {
                throw number == lastLine ? .truncated(line: number) : .damaged(line: number)
            }
            guard let event = decoded.event else { continue }
            if case .end = events.last?.kind { throw .damaged(line: number) }
            events.append(event)
        }
        guard case .end = events.last?.kind else { throw .truncated(line: lastLine) }
    }
}

/// The fields of a line that say whether the rest of the trace can be read.
private struct Header: Decodable {
    let event: String
    let format: Int?

    var isOfAnUnknownKind: Bool { Event.Name(rawValue: event) == nil }
}
