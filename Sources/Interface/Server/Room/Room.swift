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
        let instructor = try LearnerRecord.ofProjector(in: folder.projectorFolder, course: course)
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
        for seat in roll.current.learners.values { passOnInvitation(to: seat) }
        Supervisor.start(bell: furniture.bell, until: supervision) { [roll, projector] in
            roll.current.learners.values + [projector]
        }
    }

    private var course: Course { courses[.current] ?? furniture.course }

    func seat(for secret: String) -> Seat? {
        isSameSecret(secret, instructorSecret) ? projector : roll.current.learners[secret]
    }

    func landing(for seat: Seat) -> String { seat === projector ? boardPage : page(for: seat).markup }

    func page(for seat: Seat) -> CoursePage {
        let identity = identity(of: seat)
        let viewer: CoursePage.Viewer =
            seat === projector
            ? .projector(joinAddress: address.url, code: folder.code)
            : .learner(name: seat.record?.name ?? "", returnAddress: address.url(opening: identity.secret))
        return CoursePage(for: viewer, as: identity)
    }

    private func identity(of seat: Seat) -> Identity {
        var identity = Identity(
            key: folder.code + "/" + Files.name(of: seat.record?.folder ?? ""), secret: seat.record?.secret ?? "")
        identity.label = "\(seat === projector ? tr("Instructor") : seat.record?.name ?? "") (\(folder.code))"
        if seat === projector { identity.firstPage = "/board" }
        return identity
    }

    func progress(of seat: Seat) -> LearnerProgress { seat.record?.progress ?? LearnerProgress() }

    func close() {
        supervision.cancel()
        for seat in roll.current.learners.values + [projector] { seat.close() }
    }

    // MARK: Joining

    func respond(toStranger request: HTTPRequest) throws -> HTTPResponse {
        if request.method == "POST", request.path == "/join" { return try join(request) }
        guard request.isForPage else { throw Refusal.needsJoining }
        guard request.secret == nil else {
            let page = Door(expecting: nil).joinPage(refusal: Refusal.unknownSecret.message.text)
            return HTTPResponse(status: Refusal.unknownSecret.status, type: "text/html", text: page)
        }
        return HTTPResponse(type: "text/html", text: Door(expecting: request.query("as")).joinPage())
    }

    private func join(_ request: HTTPRequest) throws -> HTTPResponse {
        let fields = formFields(in: request.body)
        let code = fields["code"] ?? ""
        let name = (fields["name"] ?? "").split(whereSeparator: \.isWhitespace).joined(separator: " ")
        do {
            let seat = try roll.change { roll in
                try roll.guesses.admit(isRight: folder.isCode(code), from: request.peer, at: Clock.now)
                return try enrol(name, in: &roll)
            }
            seat.attend()
            return HTTPResponse(type: "text/html", text: page(for: seat).markup)
        } catch let refusal as Refusal {
            let page = Door(expecting: nil).joinPage(code: code, name: name, refusal: refusal.message.text)
            return HTTPResponse(status: refusal.status, type: "text/html", text: page)
        }
    }

    private func enrol(_ name: String, in roll: inout Roll) throws -> Seat {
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
        passOnInvitation(to: seat)
        return seat
    }

    // MARK: Those who have joined

    func respond(to request: HTTPRequest, from seat: Seat) throws -> HTTPResponse {
        switch (request.method, request.path) {
        case ("GET", "/download"): return try download(of: seat)
        case (_, "/board"), (_, "/board/parts"), (_, "/tally"), (_, "/invite"):
            guard seat === projector else { throw Refusal.notInstructor }
            return try respond(toInstructor: request)
        default: throw Refusal.noSuchThing
        }
    }

    private func respond(toInstructor request: HTTPRequest) throws -> HTTPResponse {
        switch (request.method, request.path) {
        case (_, "/board"): return HTTPResponse(type: "text/html", text: boardPage)
        case ("GET", "/board/parts"): return .json(board.parts(projected: projected))
        case ("GET", "/tally"): return .json(course.position(ofKey: request.query("step") ?? "").map(board.tally) ?? "")
        case ("POST", "/invite"):
            guard let position = course.position(ofKey: try request.value(String.self)) else {
                throw Refusal.noSuchThing
            }
            // The class goes on even if the disk is full, and the instructor hears of that afterwards.
            defer { for seat in roll.current.learners.values { passOnInvitation(to: seat) } }
            try folder.record(invitation: course.key(position))
            return .json(tr("Everyone now has a button that leads to \(position.address)."))
        default: throw Refusal.noSuchThing
        }
    }

    private func passOnInvitation(to seat: Seat) {
        guard let key = folder.invitation, let position = furniture.course.position(ofKey: key) else { return }
        seat.invite(toStep: key) { .invitation(to: position, of: course) }
    }

    /// The step that the projector page is at.
    private var projected: Course.Position { course.resuming(at: progress(of: projector).current) }

    private var boardPage: String {
        board.page(joinAddress: address.url, code: folder.code, projected: projected, as: identity(of: projector))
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
