import Course
import Glibc
import Messages
import Platform

/// The folder in which a room lasts from one start of the server to the next.
package final class RoomFolder: Sendable {
    /// The file room.json.
    private struct Settings: Codable {
        var format = RoomFolder.currentFormat
        let code: String
    }

    private static let currentFormat = 1
    private static let settingsName = "room.json"
    private static let learnersName = "learners"
    /// None of these is easily taken for another, in any case.
    private static let codeCharacters = "ABCDEFGHJKMNPQRSTUVWXYZ23456789"
    private static let codeLength = 6

    let path: String
    /// What learners join with.
    let code: String
    /// It is held for as long as the room is open.
    private let lock: Monitor<Descriptor>

    /// Opens the room that is there, or makes one in a new or empty folder.
    init(at given: String) throws {
        let settingsPath = "\(given)/\(Self.settingsName)"
        if !Files.exists(settingsPath) {
            guard Files.names(in: given).isEmpty else {
                throw Failure(tr("\(given) holds other files."), fix: tr("Choose a new or empty folder."))
            }
            try Files.makeFolder(given)
            // It holds everyone's secret.
            chmod(given, 0o700)
            let code = String((0..<Self.codeLength).compactMap { _ in Self.codeCharacters.randomElement() })
            try Files.write(readableJSON(Settings(code: code)), to: settingsPath)
        }
        path = Files.resolve(given)
        struct Header: Decodable { let format: Int }
        let bytes = try Files.bytes(at: settingsPath)
        guard decoded(Header.self, from: bytes)?.format ?? 0 <= Self.currentFormat else {
            throw Failure(tr("\(settingsPath) is from a newer oplab."), fix: tr("Update oplab."))
        }
        guard let settings = decoded(Settings.self, from: bytes), !settings.code.isEmpty else {
            throw Failure(
                tr("\(settingsPath) is damaged."), fix: tr("Write it as \(#"{"format": 1, "code": "K7MQ2X"}"#)."))
        }
        code = settings.code
        let file = Descriptor(open(settingsPath, O_RDWR | O_CLOEXEC))
        guard flock(file.raw, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK else {
            throw Failure(
                tr("Another oplab is serving the room in \(given)."), fix: tr("Stop it, or name another folder."))
        }
        lock = Monitor(file)
    }

    /// Each learner's progress file, or nil if the folder is not a room's.
    package static func handIns(in path: String) -> [String]? {
        guard Files.exists("\(path)/\(settingsName)") else { return nil }
        return learnerFolders(in: path).map { "\($0)/\(LearnerRecord.handInName)" }
    }

    private static func learnerFolders(in path: String) -> [String] {
        Files.names(in: "\(path)/\(learnersName)").compactMap { Int($0) }.sorted().map {
            "\(path)/\(learnersName)/\($0)"
        }
    }

    var learnerFolders: [String] { Self.learnerFolders(in: path) }

    /// Learners are numbered, so that no name becomes a path.
    var nextLearnerFolder: String {
        "\(path)/\(Self.learnersName)/\((learnerFolders.last.flatMap { Int(Files.name(of: $0)) } ?? 0) + 1)"
    }

    /// That of the instructor's own place in the course.
    var projectorFolder: String { "\(path)/projector" }

    /// Whether typed text is the code, whatever its case, spaces and hyphens.
    func isCode(_ typed: String) -> Bool {
        func plain(_ text: String) -> String { text.uppercased().filter { !$0.isWhitespace && $0 != "-" } }
        return isSameSecret(plain(typed), plain(code))
    }
}
