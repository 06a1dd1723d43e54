import Course
import Platform

extension Course {
    /// Writes the course as an Xcode playground, with a page for each lesson. Gives false, and writes nothing, if the
    /// path is taken, since a learner may have edited the pages there.
    package func writePlayground(at path: String) throws -> Bool {
        guard !Files.exists(path) else { return false }
        let pages = try lessons.map(LessonPage.init)
        // The number keeps the pages in order, and the rest must be safe in a path and in XML.
        let names = lessons.enumerated().map { index, lesson in
            "\(index < 9 ? "0" : "")\(index + 1) " + lesson.id.map { $0.isLetter || $0.isNumber ? $0 : "-" }
        }
        let list = names.map { "        <page name='\($0)'/>\n" }.joined()
        let contents = """
            <?xml version="1.0" encoding="UTF-8" standalone="yes"?>
            <playground version='6.0' target-platform='macos' display-mode='rendered'>
                <pages>
            \(list)    </pages>
            </playground>

            """
        // One that was half written would be kept for good.
        let draft = "\(Files.folder(of: path))/\(Files.temporaryPrefix)\(Files.name(of: path))"
        Files.remove(draft)
        try Files.write(contents, to: "\(draft)/contents.xcplayground")
        try Files.write(LessonPage.tracer.text, to: "\(draft)/Sources/\(LessonPage.tracer.name)")
        for (name, page) in zip(names, pages) {
            try Files.write(page.contents.text, to: "\(draft)/Pages/\(name).xcplaygroundpage/\(page.contents.name)")
        }
        try Files.move(draft, to: path)
        return true
    }
}
