import Messages
import Trace

/// Turns a run's events, one at a time, into the rows of the live log and the report below it.
package struct LogView {
    /// Past this many, notifications would only scroll by unread.
    private static let notificationLimit = 2000

    private let shownKeys: [String]?
    private var beginning = Beginning(title: "")
    private var hasHeader = false
    private var notificationCount = 0
    private var dropped: [Event] = []

    /// `shownKeys` limits the notifications to the did of those keys.
    package init(shownKeys: [String]? = nil) { self.shownKeys = shownKeys }

    package mutating func render(_ event: Event, in layout: Layout) -> [Text] {
        switch event.kind {
        case .begin(let beginning):
            self.beginning = beginning
            if shownKeys == ["none"] { return remark(tr("Notifications are not shown."), layout) }
            return shownKeys.map {
                remark(tr("Notifications shown: only \($0.map { "did " + $0 }.joined(separator: ", "))."), layout)
            } ?? []
        case .note(let message): return remark(message.text, layout)
        case .kvo(let change):
            if let shownKeys, change.phase == .will || !shownKeys.contains(change.key) { return [] }
            notificationCount += 1
            if notificationCount < Self.notificationLimit { return row(event, Self.text(of: change), layout) }
            return notificationCount > Self.notificationLimit
                ? [] : remark(tr("Further notifications are not shown. --json has them all."), layout)
        case .output(let text, let channel):
            let bar = Text(layout.symbol("│ ", or: "| "), .faint)
            let tag = Text(channel == .stdout ? "" : "(\(channel.rawValue)) ", .faint)
            return row(event, tag + Text(text, .strong), margin: bar, layout)
        case .operation(let move) where notificationCount < Self.notificationLimit && shownKeys != ["none"]:
            if move.action == .cancel { return row(event, Text(tr("cancel() called"), .faint), layout) }
            return move.byHand == true ? row(event, Text(tr("start() by hand"), .faint), layout) : []
        case .hold(let hold):
            return row(event, Text(hold.action == .held ? tr("held here") : tr("let go"), .warning), layout)
        case .display(let display): return display.transient ? [] : display.render(in: layout)
        case .pending(let pending):
            if pending.library != true { dropped.append(event) }
            return []
        case .crash(let crash): return [""] + render(crash, event, layout)
        case .finding(let finding): return [""] + finding.render(of: beginning, in: layout)
        case .end(let ending): return summary(ending, at: event.time ?? 0).wrapped(to: layout.proseWidth)
        default: return []
        }
    }

    package static func countdown(left: Double) -> Text {
        Text(
            "  " + tr("Nothing is happening. Timeout in \(max(Int(left.rounded(.up)), 0)) s; Ctrl-C stops the run."),
            .faint)
    }

    private static func text(of change: Change) -> Text {
        let isTurningPoint = change.announcesFinish
        return Text(change.phase.rawValue, change.phase == .will ? .faint : .plain).padded(to: 5)
            + Text(change.key, change.phase == .will ? .faint : .code).padded(to: 11) + " "
            + Text(change.value.map(\.description) ?? "", isTurningPoint ? .good : .plain)
    }

    private func remark(_ text: String, _ layout: Layout) -> [Text] {
        Text(text, .faint).wrapped(to: layout.proseWidth, first: "  ")
    }

    private mutating func row(_ event: Event, _ what: Text, margin: Text? = nil, _ layout: Layout) -> [Text] {
        var whence =
            event.place.map { place in
                (beginning.fileName(of: place).map { Self.shorten(String($0.prefix { $0 != "." }), to: 13) + ":" } ?? "")
                    + "\(place.line)"
            } ?? ""
        if case .kvo(let change) = event.kind, change.origin != .code {
            whence = change.origin == .foundation ? "(Foundation)" : tr("(emulated)") + " " + whence
        }
        let thread = event.thread.map(threadName) ?? ""
        let cells = [decimal(event.time ?? 0, places: 3), thread, margin == nil ? event.op ?? "" : "", whence]
        var rows = columns(cells, what, margin: margin ?? "", layout)
        if !hasHeader {
            let titles = [tr("time"), tr("thread"), tr("operation"), tr("line")]
            rows = columns(titles, Text(tr("notification")), margin: "", layout).map { $0.styled(.faint) } + rows
            hasHeader = true
        }
        return rows
    }

    private func columns(_ cells: [String], _ what: Text, margin: Text, _ layout: Layout) -> [Text] {
        let width = min(layout.width - 1, 100)
        let isNarrow = width < 70
        let left =
            Text.spaces(isNarrow ? 0 : 2) + Text(cells[0], .faint).padded(to: 7)
            + Text(cells[1], .faint).padded(to: isNarrow ? 5 : 7)
            + Text(Self.shorten(cells[2], to: isNarrow ? 10 : width > 90 ? 26 : 17)).padded(
                to: isNarrow ? 11 : width > 90 ? 28 : 18)
        let right = Text(cells[3], .faint)
        // Something enormous is cut short here; the trace has all of it.
        let what = what.truncated(to: 4000)
        var rows = what.wrapped(
            to: width - (margin == "" ? 0 : right.width + 1), first: left + margin, rest: .spaces(left.width) + margin)
        let room = width - rows[0].width
        if room > 4 || room > right.width { rows[0] += right.truncated(to: room - 1).aligned(right: room) }
        return rows
    }

    /// The number at the end is what tells operations apart, so the middle gives way.
    package static func shorten(_ label: String, to columns: Int) -> String {
        guard label.displayWidth > columns else { return label }
        let number = label.lastIndex(of: "#").map { String(label[$0...].prefix(7)) } ?? ""
        return Text(label).truncated(to: columns - number.displayWidth).string + number
    }

    private func render(_ crash: Crash, _ event: Event, _ layout: Layout) -> [Text] {
        let cause =
            switch crash.signal {
            case _ where crash.message != nil: crash.message ?? ""
            case "SIGSEGV", "SIGBUS": tr("It used memory that was freed or never its own, or its stack overflowed.")
            case "SIGILL", "SIGTRAP":
                tr("A check in Swift or Dispatch failed, such as the one for arithmetic overflow.")
            default: tr("A signal ended it.")
            }
        let who =
            event.op.map { tr("The program crashed in \($0) (\(crash.signal ?? "")).") }
            ?? tr("The program crashed (\(crash.signal ?? "")).")
        return Text(who, .bad).wrapped(to: layout.proseWidth) + beginning.quote(event.place, in: layout)
            + Text(cause).wrapped(to: layout.proseWidth, first: "  ")
    }

    private func summary(_ ending: Ending, at time: Double) -> Text {
        let time = seconds(time)
        switch ending.outcome {
        case .completed:
            let left = dropped.map(describeDropped)
            return Text(tr("Completed in \(time)."), .good)
                + Text(left.isEmpty ? "" : " " + tr("Not waited for: \(list(left))."))
        case .hung where ending.isStuck:
            return Text(tr("Hung: stopped after \(time), with nothing left that could wake it."), .bad)
        case .hung: return Text(tr("Hung: stopped at the timeout, after \(time)."), .bad)
        case .crashed:
            return Text(
                ending.exitStatus.map { tr("Exited with status \($0) after \(time).") } ?? tr("Crashed after \(time)."),
                .bad)
        case .interrupted: return Text(tr("Interrupted after \(time)."), .warning)
        case .overLimit:
            return Text(tr("Stopped after \(time): the program passed the limit of \(ending.limit?.text ?? "")."), .bad)
        }
    }

    private func describeDropped(_ event: Event) -> String {
        guard case .pending(let work) = event.kind else { return "" }
        let what =
            switch work.via {
            case .source: tr("a dispatch source")
            case .notify: tr("the notify of a group that is not empty")
            case _ where work.stalled == true: tr("a Timer that no run loop serves")
            case _ where work.repeats == true: tr("a repeating timer")
            default: tr("work due after \(seconds(work.due ?? 0))")
            }
        return event.place.map { "\(what) (\(tr("line \($0.line)")))" } ?? what
    }
}
