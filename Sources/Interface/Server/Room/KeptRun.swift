import Platform
import Web

/// The run on a learner's page, which a room keeps so that it outlasts their worker and the server.
final class KeptRun: Sendable {
    /// The file run.json.
    private struct Contents: Codable, Equatable {
        let step: String
        let patches: [Patch]
    }

    private let path: String
    private let contents: Monitor<Contents?>

    init(in learnerFolder: String) {
        path = "\(learnerFolder)/run.json"
        contents = Monitor((try? Files.bytes(at: path)).flatMap { decoded(Contents.self, from: $0) })
    }

    /// The run, if it was made at the step with this key.
    func patches(at step: String?) -> [Patch] { contents.current.flatMap { $0.step == step ? $0.patches : nil } ?? [] }

    /// Replaces what was kept. A run that is still going is left out, since it would come back running for ever.
    func keep(_ patches: [Patch], at step: String?) {
        let bytes = patches.map(\.markup.utf8.count).reduce(0, +)
        guard let step, (1...ServerLimits.keptRunBytes).contains(bytes), !patches.contains(where: \.startsClock) else {
            return forget()
        }
        let new = Contents(step: step, patches: patches)
        contents.change { contents in
            guard exchange(&contents, with: new) != new else { return }
            // A run can be made again, so a full disk is no error, but an older run must not pass for this one.
            do { try Files.write(jsonLine(new), to: path, durably: false) } catch { Files.remove(path) }
        }
    }

    func forget() { contents.change { if $0.take() != nil { Files.remove(path) } } }
}
