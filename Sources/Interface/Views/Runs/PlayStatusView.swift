import Diagnosis
import Messages
import Tutorial

extension PlayStatus {
    /// The queue, and a row for each operation.
    package func render(in layout: Layout) -> [Text] {
        let rows: [[Text]] = operations.map { row in
            var facts: [String] = []
            if row.isCancelled, row.stage == .finished { facts.append(tr("cancelled")) }
            if row.priority != .normal { facts.append("\(row.priority)") }
            if !row.dependencies.isEmpty { facts.append("after \(list(row.dependencies))") }
            return [
                Text(row.name, .code), Text(row.kind.rawValue), Text(row.stage?.title ?? tr("not added"), .strong),
                Text(facts.joined(separator: ", ")),
            ]
        }
        return queue.render(holding: queued).wrapped(to: layout.proseWidth) + table(rows, in: layout)
    }
}
