import Course
import HTTP
import Messages
import Platform
import Tutorial
import Web

/// Serves one person at their own machine, with the progress and the files that their terminal has.
struct OwnHost: Host {
    let secret: String = newSecret()
    private let seat: Seat
    private let progressName: String
    private let identityKey: String

    init(library: CourseLibrary, worker command: [String]) throws {
        let folder = library.workFolder(in: Environment.workFolder)
        progressName = library.progressName
        identityKey = fingerprint([folder.path])
        seat = Seat(
            launch: WorkerLaunch(command: command, kind: .own), language: .current,
            files: LearnerFiles(in: folder, course: try library.course(), isInRoom: false), record: nil, bell: nil)
    }

    func seat(for secret: String) -> Seat? { isSameSecret(secret, self.secret) ? seat : nil }

    func landing(for seat: Seat) -> String { page(for: seat).markup }

    func page(for seat: Seat) -> CoursePage { CoursePage(for: .owner, as: Identity(key: identityKey, secret: secret)) }

    func progress(of seat: Seat) -> LearnerProgress {
        // The worker warns of any trouble with the same file.
        ProgressStore(folder: Environment.stateFolder, name: progressName) { _ in }.progress
    }

    func respond(toStranger request: HTTPRequest) throws -> HTTPResponse {
        guard request.path == "/" else { throw Refusal.needsSecret }
        let door = Door(expecting: request.secret == nil ? identityKey : nil)
        return HTTPResponse(status: 401, type: "text/html", text: door.page(saying: Refusal.needsSecret.message.text))
    }

    func respond(to request: HTTPRequest, from seat: Seat) throws -> HTTPResponse { throw Refusal.noSuchThing }

    func close() { seat.close() }
}
