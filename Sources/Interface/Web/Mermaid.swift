import Messages
import Trace
import Views

/// A run as a Mermaid sequence diagram.
package func mermaid(_ trace: Trace) -> String {
    var diagram = SequenceDiagram()
    for event in trace.events { diagram.add(event) }
    return diagram.text
}

/// Collects the messages between the program, its queues and its operations.
private struct SequenceDiagram {
    /// Past this many, Mermaid refuses the diagram and no reader would follow it.
    private static let mostMessages = 400
    private static let longestPrintedLine = 200

    /// The labels of the queues and operations, in order of first appearance.
    private var participants: [String] = []
    /// The queue of each operation, by its label.
    private var queues: [String: String] = [:]
    private var lines: [String] = []

    var text: String {
        var declarations = ["participant program as \(escaped(tr("program")))"]
        for (index, label) in participants.enumerated() {
            declarations.append("participant \(Self.id(at: index)) as \(escaped(label))")
        }
        return "sequenceDiagram\n" + (declarations + lines).map { "    \($0)\n" }.joined()
    }

    mutating func add(_ event: Event) {
        let isAlwaysShown = [.finding, .end].contains(event.kind.name)
        guard lines.count <= Self.mostMessages || isAlwaysShown else { return }
        if lines.count == Self.mostMessages { addNote(tr("Later events are left out."), over: nil) }
        let queue = event.op.flatMap { queues[$0] }
        switch event.kind {
        case .operation(let call) where call.action == .enqueue:
            queues[event.op ?? ""] = call.queue
            addMessage("addOperation(\(event.op ?? ""))", from: call.other, to: call.queue)
        case .operation(let call) where call.action == .start:
            addMessage("start()", from: call.byHand == true ? nil : queue, to: event.op)
        case .operation(let call) where call.action == .cancel: addMessage("cancel()", from: nil, to: event.op)
        case .kvo(let change): addMessage(change.summary, from: event.op, to: queue, isDotted: change.phase == .will)
        case .output(let text, _): addNote("\"\(text.prefix(Self.longestPrintedLine))\"", over: event.op)
        case .hold, .crash, .finding, .end: addNote(event.narration?.what ?? "", over: event.op)
        default: break
        }
    }

    private mutating func addMessage(_ text: String, from sender: String?, to receiver: String?, isDotted: Bool = false)
    {
        let arrow = isDotted ? "-->>" : "->>"
        lines.append("\(id(of: sender))\(arrow)\(id(of: receiver)): \(escaped(text))")
    }

    private mutating func addNote(_ text: String, over label: String?) {
        lines.append("Note over \(id(of: label)): \(escaped(text))")
    }

    /// The id of a participant, which is added if it is new. No label stands for the program itself.
    private mutating func id(of label: String?) -> String {
        guard let label else { return "program" }
        if let index = participants.firstIndex(of: label) { return Self.id(at: index) }
        participants.append(label)
        return Self.id(at: participants.count - 1)
    }

    private static func id(at index: Int) -> String { "p\(index + 1)" }
}

/// Anything that Mermaid or HTML could take for syntax becomes an entity code.
private func escaped(_ text: String) -> String {
    // Unicode has a visible symbol for each control code, in the same order from here on.
    let firstControlPicture: UInt32 = 0x2400
    return text.unicodeScalars.map { scalar in
        let isHarmless =
            scalar.properties.isAlphabetic || ("0"..."9").contains(scalar) || " .,()".unicodeScalars.contains(scalar)
        if isHarmless { return String(scalar) }
        let isControlCode = scalar < " "
        return "#\(isControlCode ? firstControlPicture + scalar.value : scalar.value);"
    }.joined()
}
