import Course
import HTTP
import Messages
import Platform
import Tutorial
import Web

/// Serves one person at their own machine, with the progress and the files that their terminal has.
struct OwnHost: Host {
    let secret: String = newSecret()
    private let participant: Participant
    private let progressName: String
    private let identityKey: String

    init(library: CourseLibrary, worker command: [String]) throws {
        let folder = library.workFolder(in: Environment.workFolder)
        progressName = library.progressName
        identityKey = fingerprint([folder.path])
        participant = Participant(
            launch: WorkerLaunch(command: command, kind: .own), language: .current,
            files: LearnerFiles(in: folder, course: try library.course(), isInRoom: false), record: nil)
    }

    func participant(for secret: String) -> Participant? { isSameSecret(secret, self.secret) ? participant : nil }

    func landing(for participant: Participant) -> String { page(for: participant).markup }

    func page(for participant: Participant) -> CoursePage {
        CoursePage(for: .owner, as: Identity(key: identityKey, secret: secret))
    }

    func progress(of participant: Participant) -> LearnerProgress {
        // The worker warns of any trouble with the same file.
        ProgressStore(folder: Environment.stateFolder, name: progressName) { _ in }.progress
    }

    func respond(toStranger request: HTTPRequest) throws -> HTTPResponse {
        guard request.path == "/" else { throw Refusal.needsSecret }
        let signInPage = SignInPage(expecting: request.secret == nil ? identityKey : nil)
        return HTTPResponse(
            status: 401, type: "text/html", text: signInPage.page(saying: Refusal.needsSecret.message.text))
    }

    func respond(to request: HTTPRequest, from participant: Participant) throws -> HTTPResponse {
        throw Refusal.noSuchThing
    }

    func close() { participant.close() }
}
