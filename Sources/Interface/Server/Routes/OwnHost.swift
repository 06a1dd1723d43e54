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
    private let workPath: String

    init(library: CourseLibrary, worker command: [String]) throws {
        let folder = library.workFolder(in: Environment.workFolder)
        progressName = library.progressName
        workPath = folder.path
        seat = Seat(
            launch: WorkerLaunch(command: command, kind: .own), language: .current,
            files: LearnerFiles(in: folder, course: try library.course(), isInRoom: false), record: nil, bell: nil)
    }

    func seat(for secret: String) -> Seat? { isSameSecret(secret, self.secret) ? seat : nil }

    func landing(for secret: String) -> String { "/" }

    func page(for seat: Seat) -> CoursePage { CoursePage(for: .owner, draftKey: fingerprint([workPath])) }

    func progress(of seat: Seat) -> LearnerProgress {
        // The worker warns of any trouble with the same file.
        ProgressStore(folder: Environment.stateFolder, name: progressName) { _ in }.progress
    }

    func respond(toStranger request: HTTPRequest) throws -> HTTPResponse { throw Refusal.needsSecret }

    func respond(to request: HTTPRequest, from seat: Seat) throws -> HTTPResponse { throw Refusal.noSuchThing }

    func close() { seat.close() }
}
