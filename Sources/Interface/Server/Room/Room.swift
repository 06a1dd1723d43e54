import Course
import HTTP
import Messages
import Platform
import Processes
import Tutorial
import Web

/// Serves a class: each learner joins with the code, and has a seat whose worker is in a sandbox.
final class Room: Host {
    private struct Roll {
        /// By their secrets. A dictionary's look-up says nothing, by its time, of how much of a guess was right.
        var learners: [String: Seat] = [:]
        var invitation: Course.Position?
        /// The folders of which an archive is being made.
        var downloads: Set<String> = []
        var guesses = GuessLimit()
    }

    /// What every seat is made from.
    private struct Furniture {
        let launch: WorkerLaunch
        let course: Course
        let bell = Monitor(0)

        func seat(for record: LearnerRecord) -> Seat {
            let folder = WorkFolder(path: "\(record.folder)/\(LearnerRecord.workName)")
            return Seat(
                launch: launch, language: record.language,
                files: LearnerFiles(in: folder, course: course, isInRoom: true),
                record: record, bell: bell)
        }
    }

    /// A page that has not asked for changes for this many seconds is taken to be closed.
    private static let awaySeconds = 10.0

    let folder: RoomFolder
    let instructorSecret: String
    private let address: Address
    private let courses: Courses
    private let furniture: Furniture
    /// The instructor's.
    private let projector: Seat
    private let roll = Monitor(Roll())
    private let supervision = Cancellation()

    /// `warn` hears of each learner whose files cannot be read.
    init(
        in folder: RoomFolder, at address: Address, course: Course, courses: Courses, launch: WorkerLaunch,
        warn: (String) -> Void
    ) throws {
        self.folder = folder
        self.address = address
        self.courses = courses
        furniture = Furniture(launch: launch, course: course)
        let instructor =
            try Files.exists(folder.projectorFolder)
            ? LearnerRecord(contentsOf: folder.projectorFolder, course: course)
            : LearnerRecord(name: "projector", in: folder.projectorFolder, course: course)
        instructorSecret = instructor.secret
        projector = furniture.seat(for: instructor)
        for path in folder.learnerFolders {
            do {
                let record = try LearnerRecord(contentsOf: path, course: course)
                roll.change { $0.learners[record.secret] = furniture.seat(for: record) }
            } catch let failure as Failure {
                warn(tr("Left out: \(failure.cause)"))
            }
        }
        Supervisor.start(bell: furniture.bell, until: supervision) { [roll, projector] in
            roll.current.learners.values + [projector]
        }
    }

    private var course: Course { courses[.current] ?? furniture.course }

    func seat(for secret: String) -> Seat? {
        isSameSecret(secret, instructorSecret) ? projector : roll.current.learners[secret]
    }

    func landing(for secret: String) -> String { seat(for: secret) === projector ? "/board" : "/" }

    func page(for seat: Seat) -> CoursePage {
        let secret = seat.record?.secret ?? ""
        let viewer: CoursePage.Viewer =
            seat === projector
            ? .projector(joinAddress: address.url, code: folder.code)
            : .learner(name: seat.record?.name ?? "", returnAddress: address.url(opening: secret))
        return CoursePage(for: viewer, draftKey: folder.code + "/" + Files.name(of: seat.record?.folder ?? ""))
    }

    func progress(of seat: Seat) -> LearnerProgress { seat.record?.progress ?? LearnerProgress() }

    func close() {
        supervision.cancel()
        for seat in roll.current.learners.values + [projector] { seat.close() }
    }

    // MARK: Joining

    func respond(toStranger request: HTTPRequest) throws -> HTTPResponse {
        switch (request.method, request.path) {
        case ("GET", "/"): return HTTPResponse(type: "text/html", text: joinPage())
        case ("POST", "/join"): return try join(request)
        default: throw Refusal.needsJoining
        }
    }

    private func join(_ request: HTTPRequest) throws -> HTTPResponse {
        let fields = formFields(in: request.body)
        let code = fields["code"] ?? ""
        let name = (fields["name"] ?? "").split(whereSeparator: \.isWhitespace).joined(separator: " ")
        do {
            let secret = try roll.change { roll in
                try roll.guesses.admit(isRight: folder.isCode(code), from: request.peer, at: Clock.now)
                return try enrol(name, in: &roll)
            }
            return .redirect(to: "/", setting: address.cookie(holding: secret))
        } catch let refusal as Refusal {
            let page = joinPage(code: code, name: name, refusal: refusal.message.text)
            return HTTPResponse(status: refusal.status, type: "text/html", text: page)
        }
    }

    /// Gives the new learner's secret.
    private func enrol(_ name: String, in roll: inout Roll) throws -> String {
        // A character may be made of any number of marks.
        let mostBytes = ServerLimits.nameLength * 8
        let hasControlCodes = name.unicodeScalars.contains {
            $0.properties.generalCategory == .control || $0.properties.isBidiControl
        }
        guard (1...ServerLimits.nameLength).contains(name.count), name.utf8.count <= mostBytes, !hasControlCodes else {
            throw Refusal.badName
        }
        guard !roll.learners.values.contains(where: { $0.record?.name.lowercased() == name.lowercased() }) else {
            throw Refusal.nameTaken
        }
        guard roll.learners.count < ServerLimits.learners else { throw Refusal.roomFull }
        let record = try LearnerRecord(name: name, in: folder.nextLearnerFolder, course: furniture.course)
        let seat = furniture.seat(for: record)
        roll.learners[record.secret] = seat
        if let position = roll.invitation { invite(seat, to: position) }
        return record.secret
    }

    // MARK: Those who have joined

    func respond(to request: HTTPRequest, from seat: Seat) throws -> HTTPResponse {
        switch (request.method, request.path) {
        case ("GET", "/download"): return try download(of: seat)
        // The form was sent twice, or from a page that was left open.
        case ("POST", "/join"): return .redirect(to: "/", setting: address.cookie(holding: seat.record?.secret ?? ""))
        case (_, "/board"), (_, "/board/parts"), (_, "/tally"), (_, "/invite"):
            guard seat === projector else { throw Refusal.notInstructor }
            return try respond(toInstructor: request)
        default: throw Refusal.noSuchThing
        }
    }

    private func respond(toInstructor request: HTTPRequest) throws -> HTTPResponse {
        let projected = course.resuming(at: progress(of: projector).current)
        switch (request.method, request.path) {
        case ("GET", "/board"):
            let page = board.page(joinAddress: address.url, code: folder.code, projected: projected)
            return HTTPResponse(type: "text/html", text: page)
        case ("GET", "/board/parts"): return .json(board.parts(projected: projected))
        case ("GET", "/tally"): return .json(course.position(ofKey: request.query("step") ?? "").map(board.tally) ?? "")
        case ("POST", "/invite"):
            guard let position = course.position(ofKey: try request.value(String.self)) else {
                throw Refusal.noSuchThing
            }
            roll.change { roll in
                roll.invitation = position
                for seat in roll.learners.values { invite(seat, to: position) }
            }
            return .json(tr("Everyone now has a button that leads to \(position.address)."))
        default: throw Refusal.noSuchThing
        }
    }

    private func invite(_ seat: Seat, to position: Course.Position) {
        seat.show { .invitation(to: position, of: course) }
    }

    private var board: Board {
        let learners = roll.current.learners.values.compactMap { seat in
            seat.record.map { record in
                Board.Learner(
                    name: record.name, progress: record.progress, failures: record.failures,
                    isConnected: seat.secondsSinceHeard < Self.awaySeconds,
                    returnAddress: address.url(opening: record.secret))
            }
        }
        return Board(learners, course: course)
    }

    /// The learner's files and progress, as an archive. No sandbox can write to their folder, so it holds no link.
    private func download(of seat: Seat) throws -> HTTPResponse {
        guard let record = seat.record else { throw Refusal.noSuchThing }
        guard roll.change({ $0.downloads.insert(record.folder).inserted }) else { throw Refusal.stillPacking }
        defer { roll.change { _ = $0.downloads.remove(record.folder) } }
        let archive = "\(record.folder)/.download-\(uniqueName())"
        defer { Files.remove(archive) }
        let command = [
            Environment.find("tar") ?? "tar", "--create", "--gzip", "--file", archive, "--owner=0", "--group=0",
            "--exclude=.*", "--transform=s,^,oplab/,", LearnerRecord.handInName, LearnerRecord.workName,
        ]
        guard try ChildProcess.run(command, in: record.folder).succeeded else {
            throw Failure(tr("The archive could not be made."), fix: tr("Try again, or tell the instructor."))
        }
        var response = HTTPResponse(type: "application/gzip", body: try Files.bytes(at: archive))
        response.headers["Content-Disposition"] = "attachment; filename=\"oplab.tar.gz\""
        return response
    }
}
