import Analysis
import Course
import Messages
import Platform
import Processes
import Runner
import TerminalUI
import Trace
import Views
import Web

extension App {
    func verify(_ invocation: Invocation) throws -> Int32 {
        let folder = invocation.arguments.first.map { Folder(path: Environment.expandingHome($0)) } ?? lessonsFolder
        let lessons = try Course.requireLessons(in: folder).filter { invocation["lesson"] ?? $0.id == $0.id }
        guard !lessons.isEmpty else { throw Failure(tr("There is no lesson \"\(invocation["lesson"] ?? "")\".")) }
        guard !invocation.has("stamp") || !folder.isEmbedded else { throw usage(of: "verify") }
        var failed = 0
        let stamps = invocation.has("stamp")
        // The examples mostly wait on timers, so several lessons go at once.
        for start in stride(from: 0, to: lessons.count, by: 4) {
            let batch = Array(lessons[start...].prefix(4))
            showProgress(tr("Verifying \(list(batch.map(\.id)))..."))
            let results = try parallelMap(batch, width: batch.count) { id, folder -> [LessonFault] in
                guard lessons.count(where: { $0.id == id }) == 1 else {
                    return [
                        LessonFault(
                            path: folder.path, line: 1, tr("Two lessons have the id \(id)."),
                            fix: tr("Rename one folder."))
                    ]
                }
                do {
                    let lesson = try Lesson(id: id, folder: folder)
                    if stamps { try lesson.stampTranslations() }
                    return try Verifier(lesson, layoutFaults: layoutFaults).faults()
                } catch let fault as LessonFault {
                    return [fault]
                }
            }
            statusConsole.show(status: nil)
            for (lesson, faults) in zip(batch, results) { report(faults, of: lesson.id) }
            failed += results.count { !$0.isEmpty }
        }
        var trackFaults: [LessonFault] = []
        if failed == 0, folder.contains("tracks.md") {
            do throws(LessonFault) { _ = try Course(folder: folder).tracks() } catch { trackFaults = [error] }
            report(trackFaults, of: "tracks.md")
        }
        if !printsJSON { console.say(tr("\(lessons.count - failed) passed, \(failed + trackFaults.count) failed")) }
        return failed + trackFaults.count == 0 ? 0 : 1
    }

    private func report(_ faults: [LessonFault], of id: String) {
        guard printsJSON else {
            let result = faults.isEmpty ? Text(tr("pass"), .good) : Text(tr("FAIL"), .bad)
            return console.write(
                ["  " + result.padded(to: 8) + Text(id)] + faults.flatMap { describe($0, in: console.layout) })
        }
        writeJSON { json in
            json.add("lesson", id)
            json.add("passed", faults.isEmpty)
            json.add("faults", objects: faults) { json, fault in
                json.add("file", fault.path)
                json.add("line", fault.line)
                json.add("message", fault.cause)
                json.add("fix", fault.fix)
            }
        }
    }
}
