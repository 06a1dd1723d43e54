import FoundationEssentials

/// Why some text is not a whole trace.
package enum TraceFault: Error, Equatable {
    case notATrace
    case newerFormat(Int)
    case damaged(line: Int)
    /// It stops before its `end` event.
    case truncated(line: Int)
}

extension Trace {
    /// Reads what `run --json` printed. Kinds and fields that it does not know are skipped.
    package init(jsonLines text: String) throws(TraceFault) {
        let decoder = JSONDecoder()
        let lines = text.utf8.split(separator: 0x0A, omittingEmptySubsequences: false).enumerated()
            .filter { !$1.allSatisfy { $0 == 0x20 || $0 == 0x09 } }
        guard let first = lines.first, let header = try? decoder.decode(Fields.self, from: Data(first.element)),
            header.event == "begin", let format = header.format, format > 0
        else { throw .notATrace }
        guard format <= Beginning.currentFormat else { throw .newerFormat(format) }
        self.init()
        for (index, line) in lines {
            guard let decoded = try? decoder.decode(Line.self, from: Data(line)) else {
                throw index == lines.last?.offset ? .truncated(line: index + 1) : .damaged(line: index + 1)
            }
            guard let event = decoded.event else { continue }
            if case .end = events.last?.kind { throw .damaged(line: index + 1) }
            events.append(event)
        }
        guard case .end = events.last?.kind else { throw .truncated(line: (lines.last?.offset ?? 0) + 1) }
    }

    package var jsonLines: String {
        var writer = JSONWriter()
        for event in events { writer.write(event) }
        return writer.text
    }
}

private struct Fields: Decodable {
    let event: String
    let format: Int?
}

private struct Line: Decodable {
    private enum Name: CodingKey {
        case event, t, thread, op, line, file, title, timeout, sources, text, stream, column, depth, seconds
        case code, message, details, fix, schedule, scenario, outcome, stuck, thinned, status, limit
    }

    let event: Event?

    init(from decoder: any Decoder) throws {
        let fields = try decoder.container(keyedBy: Name.self)
        func optional<Value: Decodable>(_ name: Name) throws -> Value? {
            try fields.decodeIfPresent(Value.self, forKey: name)
        }
        func required<Value: Decodable>(_ name: Name) throws -> Value { try fields.decode(Value.self, forKey: name) }
        func kind() throws -> Event.Kind? {
            switch try required(.event) as String {
            case "begin":
                return .begin(
                    Beginning(
                        title: try optional(.title) ?? "", timeout: try optional(.timeout),
                        sources: try optional(.sources) ?? []))
            case "note": return .note(try required(.text))
            case "kvo": return .kvo(try Change(from: decoder))
            case "output": return .output(try required(.text), (try? optional(.stream)) ?? .stdout)
            case "log": return .output(try required(.text), .log)
            // These may gain values that this version does not know.
            case "operation": return (try? OperationCall(from: decoder)).map(Event.Kind.operation)
            case "flag": return (try? FlagReading(from: decoder)).map(Event.Kind.flag)
            case "queue": return (try? QueueSettings(from: decoder)).map(Event.Kind.queue)
            case "work": return (try? Work(from: decoder)).map(Event.Kind.work)
            case "hold": return (try? Hold(from: decoder)).map(Event.Kind.hold)
            case "thread": return (try? ThreadState(from: decoder)).map(Event.Kind.thread)
            case "pending": return (try? Pending(from: decoder)).map(Event.Kind.pending)
            case "race": return (try? Race(from: decoder)).map(Event.Kind.race)
            case "display": return (try? Display(from: decoder)).map(Event.Kind.display)
            case "statement": return .statement(column: try optional(.column) ?? 0, depth: try optional(.depth) ?? 0)
            case "sleep": return .sleep(seconds: try required(.seconds))
            case "crash": return .crash(try Crash(from: decoder))
            case "finding":
                guard let code = Finding.Code(rawValue: try required(.code)) else { return nil }
                var finding = Finding(
                    code, try required(.message), op: try optional(.op), place: try place(),
                    details: try optional(.details) ?? [], fix: try optional(.fix) ?? "")
                (finding.schedule, finding.scenario) = (try optional(.schedule), try optional(.scenario))
                return .finding(finding)
            case "end":
                var ending = Ending(try required(.outcome))
                (ending.isStuck, ending.isThinned) = (try optional(.stuck) ?? false, try optional(.thinned) ?? false)
                (ending.exitStatus, ending.limit) = (try optional(.status), try optional(.limit))
                return .end(ending)
            default: return nil
            }
        }
        func place() throws -> Place? {
            guard let line: Int32 = try optional(.line), line > 0 else { return nil }
            return Place(file: Int(try optional(.file) as UInt16? ?? 0), line: Int(line))
        }
        event = try kind().map { kind in
            let time: Double? = try optional(.t)
            return Event(
                kind, time: time.map { min(max($0, 0), 1e9) }, thread: try optional(.thread), op: try optional(.op),
                place: try place())
        }
    }
}
