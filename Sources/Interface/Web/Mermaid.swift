import Messages
import Trace
import Views

/// A run as a Mermaid sequence diagram.
package func mermaid(_ trace: Trace) -> String {
    // Past this many, Mermaid refuses the diagram and no reader would follow it.
    let mostMessages = 400
    var names: [(id: String, label: String)] = [("program", tr("program"))]
    var queues: [String: String] = [:]
    func id(_ label: String?) -> String {
        guard let label else { return "program" }
        if let known = names.dropFirst().first(where: { $0.label == label }) { return known.id }
        names.append(("p\(names.count)", label))
        return "p\(names.count - 1)"
    }
    var lines: [String] = []
    for event in trace.events {
        let isClosing = if case .finding = event.kind { true } else if case .end = event.kind { true } else { false }
        guard lines.count <= mostMessages || isClosing else { continue }
        if lines.count == mostMessages {
            lines.append("Note over program: " + escaped(tr("Later events are left out.")))
        }
        let queue = event.op.flatMap { queues[$0] }
        switch event.kind {
        case .operation(let move) where move.action == .enqueue:
            queues[event.op ?? ""] = move.queue
            lines.append("\(id(move.other))->>\(id(move.queue)): " + escaped("addOperation(\(event.op ?? ""))"))
        case .operation(let move) where move.action == .start:
            lines.append("\(id(move.byHand == true ? nil : queue))->>\(id(event.op)): start()")
        case .operation(let move) where move.action == .cancel: lines.append("program->>\(id(event.op)): cancel()")
        case .kvo(let change):
            lines.append(
                "\(id(event.op))\(change.phase == .will ? "-->>" : "->>")\(id(queue)): " + escaped(change.summary))
        case .output(let text, _): lines.append("Note over \(id(event.op)): " + escaped("\"\(text.prefix(200))\""))
        case .hold, .crash, .finding, .end:
            lines.append("Note over \(id(event.op)): " + escaped(event.narration?.what ?? ""))
        default: break
        }
    }
    let participants = names.map { "participant \($0.id) as \(escaped($0.label))" }
    return (["sequenceDiagram"] + (participants + lines).map { "    " + $0 }).joined(separator: "\n") + "\n"
}

/// Anything that Mermaid or HTML could take for syntax becomes an entity code.
private func escaped(_ text: String) -> String {
    text.unicodeScalars.map { scalar in
        let isHarmless =
            scalar.properties.isAlphabetic || ("0"..."9").contains(scalar) || " .,()".unicodeScalars.contains(scalar)
        return isHarmless ? String(scalar) : "#\(scalar.value < 0x20 ? 0x2400 + scalar.value : scalar.value);"
    }.joined()
}
