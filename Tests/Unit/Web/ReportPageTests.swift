import Course
import Testing
import Web

@testable import TestSupport

@Test func theReportHasTheTimeAgainstThePlanAndTheCommonestFindings() throws {
    let course = try Course.builtIn
    let key = "forgotten-finish/every-path"
    let learners = [(500.0, ["never-finished"]), (610, ["never-finished", "deadlock"]), (900, [])].map {
        seconds, codes in
        var (progress, attendance) = (LearnerProgress(), Attendance())
        progress.findings[key] = codes
        attendance.seconds[key] = seconds
        return LearnerSummary(name: "", progress: progress, attendance: attendance)
    }
    let page = ReportPage(learners, course: course, track: try course.track(named: "workshop")).markup
    let text = page.replacing(/<[^>]*>/, with: " ").split(separator: " ").joined(separator: " ")
    #expect(text.contains("8:00 10:10 15:00 0/3"))
    #expect(text.contains(/never-finished 2\s+deadlock 1/))
}
