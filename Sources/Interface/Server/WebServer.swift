import Building
import CSystem
import Course
import HTTP
import Messages
import Platform
import Processes
import Trace
import Tutorial

/// The course in a browser. It serves for as long as it is kept.
package final class WebServer {
    /// How a room is to be served.
    package struct RoomOptions {
        package var folder: String
        /// The name or address that learners type. With none, only this machine can reach the room.
        package var host: String?
        /// The paths of PEM files.
        package var tls: (certificate: String, key: String)?

        package init(folder: String, host: String?, tls: (certificate: String, key: String)?) {
            self.folder = folder
            self.host = host
            self.tls = tls
        }
    }

    /// What the instructor of a room needs.
    package struct RoomDetails {
        package let code: String
        /// The instructor's secret address.
        package let boardURL: String
        package let folder: String
        package let isLoopback: Bool
        package let isSecure: Bool
    }

    package static let defaultPort: UInt16 = 8642
    private static let loopback = "127.0.0.1"

    /// The address that opens the page. For a room it is the address at which to join.
    package let url: String
    package let room: RoomDetails?
    private let host: any Host
    private let server: HTTPServer

    /// Starts serving. `report` hears what is being done, since a room first compiles the course and tests its sandbox.
    package init(
        library: CourseLibrary, track: Track?, port: UInt16, room options: RoomOptions?,
        report: @escaping (MessageUpdate) -> Void
    )
        throws
    {
        let assets = try Assets()
        let served = try ServedCourse(of: library, track: track)
        let tls = try options?.tls.map { (try Files.text(at: $0.certificate), try Files.text(at: $0.key)) }
        let name = try Self.name(from: options?.host)
        // In a container, or behind a router, the address that browsers use is not one of this machine's.
        let listened = Environment.value("OPLAB_LISTEN") ?? name
        let listener = try Listener(host: listened, port: port)
        // The launcher sets this when it publishes the container's port no further than oplab would listen.
        if listened != name, Environment.value("OPLAB_LAUNCHER") == nil {
            report(.note(Message("OPLAB_LISTEN is set, so whoever can reach \(listened) can connect."), .warning))
        }
        let address = Address(host: name, port: listener.port, isSecure: tls != nil)
        let worker = [executablePath, "serve"] + served.options
        system_allow_most_descriptors()
        if let options {
            let folder = try RoomFolder(at: options.folder)
            if served.addedLessons == nil, let pack = RoomFolder.courseSettings(of: folder.path)?.addedLessons {
                let text = Message(
                    "This room last had a pack. To go on with it, start again with --add-lessons \(pack)")
                report(.note(text, .warning))
            }
            do {
                try folder.record(served)
            } catch let failure as Failure {
                report(.note(failure.message, .warning))
            }
            let packs = [served.lessons, served.addedLessons].compactMap(\.self)
            let sandbox = try Self.sandbox(for: library, packs: packs, hiding: folder, report: report)
            let launch = { @Sendable (kind: WorkerKind) in
                WorkerLaunch(command: sandbox.command(worker, environment: kind.environment), kind: kind)
            }
            let room = try Room(in: folder, at: address, served: served, launch: launch) {
                report(.note(Message(verbatim: $0), .warning))
            }
            host = room
            url = address.url
            self.room = RoomDetails(
                code: folder.code, boardURL: address.url(opening: room.instructorSecret), folder: folder.path,
                isLoopback: address.isLoopback, isSecure: address.isSecure)
        } else {
            let own = try OwnHost(library: library, served: served, worker: worker)
            host = own
            url = address.url(opening: own.secret)
            room = nil
        }
        let limits = options == nil ? ServerLimits.ownHTTP : ServerLimits.roomHTTP
        let site = Site(at: address, host: host, served: served, assets: assets, bodyLimit: limits.bodyBytes)
        server = try HTTPServer(on: listener, limits: limits, tls: tls) { site.respond(to: $0) }
    }

    deinit { host.close() }

    private static func name(from host: String?) throws(Failure) -> String {
        let name = host?.lowercased().filter { $0 != "[" && $0 != "]" } ?? loopback
        let isWildcard = name.allSatisfy("0.:".contains)
        guard !isWildcard, name.allSatisfy({ $0.isASCII && ($0.isLetter || $0.isNumber || ".-_:".contains($0)) }),
            name.count(where: { $0 == ":" }) != 1
        else {
            throw Failure(
                tr("--host takes the name or address that learners will type, with no port."),
                examples: ["192.168.1.20", "workshop.local"])
        }
        return name
    }

    /// Compiles the course into the sandbox's cache, and tests the sandbox.
    private static func sandbox(
        for library: CourseLibrary, packs: [String], hiding folder: RoomFolder,
        report: @escaping (MessageUpdate) -> Void
    ) throws -> Bubblewrap {
        let sandbox = try Bubblewrap(packs: packs)
        let runner = ProgramRunner(builder: Builder(cache: sandbox.cache)) {
            if case .message(let update) = $0 { report(update) }
        }
        try runner.compileSupport()
        try sandbox.shareCache()
        report(.activity(tr("Testing the sandbox...")))
        try sandbox.test(hiding: folder.path)
        let course = try library.course()
        _ = try runner.compileEverything(in: course)
        try runner.compileScenarios(in: course)
        try sandbox.shareCache()
        return sandbox
    }
}
