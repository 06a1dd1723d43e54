import Course
import HTTP
import Platform
import Testing

@testable import TestSupport

/// The pages, as a learner uses them.
@Suite(.enabled(if: hasBrowser, "needs Chromium and its driver, which .ci/run installs"))
struct BrowserTests {
    let sandbox: Sandbox
    let course: Course
    let browser: Browser

    init() throws {
        sandbox = try Sandbox()
        course = try Course(folder: .builtIn)
        browser = try Browser(sandbox)
    }

    func serve(at step: String? = nil) throws -> Served {
        let served = try Served(sandbox)
        try browser.open(served.url)
        try browser.waitUntilReady()
        if let step {
            try browser.enter("open \(step)")
            try browser.waitUntilReady(at: step)
        }
        return served
    }

    @Test func theFirstFourLessonsAreDoneByClicking() throws {
        let served = try serve()
        let positions = course.positions.filter { firstLessons.contains(course.lessons[$0.lesson].id) }
        for position in positions {
            let step = course[position]
            try browser.waitUntilReady(at: course.key(position))
            if let exercise = step.exercise {
                try browser.choose("run")
                #expect(try !browser.text(of: "[data-area=results]").contains("Passed"))
                try browser.paste(exercise.folder.source("solution.swift").text)
                try browser.choose("run")
                #expect(try browser.text(of: "[data-area=results]").contains("Passed"))
            } else if step.prediction != nil {
                try browser.act {
                    for label in guess(step).split(separator: ",") { try browser.click("[data-label='\(label)']") }
                }
                #expect(try browser.has(".prediction.answered") && browser.has("[data-area=explanation] .marking"))
            } else if step.example != nil {
                try browser.choose("next")
            }
            if step.example != nil { #expect(try browser.has("[data-area=run] tr[data-t]"), "\(step.id)") }
            try browser.choose("next")
        }
        let progress = try savedProgress(sandbox.progressPath)
        #expect(positions.map(course.key).filter { progress.steps[$0] != .done } == [])
        #expect(try browser.errors() == [])
        withExtendedLifetime(served) {}
    }

    @Test func aRunIsSeenAsItGoesAndCanBeStopped() throws {
        let served = try serve(at: "naive-queue/first-trace")
        try browser.paste("import Foundation\nOperationQueue().addOperation { while true { print(\"on\"); sleep(1) } }")
        try browser.type("run --timeout 100" + Browser.Key.enter, into: "#line")
        try browser.wait(for: "body[data-state=busy] [data-area=rows] tr.kvo")
        try browser.wait(for: "[data-area=run] .timeline .axis")
        try browser.click("#stop")
        try browser.waitUntilReady()
        #expect(try browser.has(".outcome.interrupted"))
        withExtendedLifetime(served) {}
    }

    @Test func findingsAndCompileErrorsStandAtTheirLines() throws {
        let served = try serve(at: "naive-queue/first-trace")
        try browser.paste(caseText("forgets-finish"))
        try browser.act { try browser.click(".editor .primary") }
        try browser.wait(for: "never-finished", in: ".CodeMirror .pin")
        try browser.enter("step")
        try browser.press("f")
        try browser.wait(for: ".CodeMirror .here")
        try browser.paste("let count: Int = \"<img src=x>\"\n")
        try browser.act { try browser.click(".editor .primary") }
        try browser.wait(for: "cannot convert", in: ".CodeMirror .pin")
        #expect(try !browser.has("img") && browser.errors() == [])
        withExtendedLifetime(served) {}
    }

    @Test func theKeyboardAloneGoesOnGuessesAndTypesSwift() throws {
        let served = try serve()
        try browser.act { try browser.press(Browser.Key.enter) }
        try browser.waitUntilReady(at: "naive-queue/first-trace")
        try browser.enter("open forgotten-finish/hang")
        try browser.value(of: "document.activeElement.blur()")
        try browser.act { try browser.press("a") }
        #expect(try browser.has(".prediction.answered [data-label=a][aria-pressed=true]"))
        try browser.enter("edit")
        try browser.press(Browser.Key.escape)
        #expect(try browser.has(".editor .primary:focus"))
        try browser.enter("6 * 7")
        #expect(try browser.text(of: ".output").contains("Int = 42"))
        withExtendedLifetime(served) {}
    }

    @Test func textAndPlaceOutliveALostConnectionAReloadAndAnEditElsewhere() throws {
        let step = "forgotten-finish/every-path"
        let path = "\(sandbox.home)/oplab-work/\(step).swift"
        var served = try serve(at: step)
        served.process.stop()
        try browser.paste("// typed while there was no server\n")
        try browser.wait(for: "#offline:not([hidden])")
        try sandbox.write("oplab-work/\(step).swift", "// from another editor\n")

        served = try Served(sandbox, port: served.port)
        try browser.open(served.url)
        try browser.waitUntilReady(at: step)
        try browser.wait(for: "#conflict:not([hidden])")
        #expect(try browser.editorText == "// typed while there was no server\n")
        #expect(try Files.text(at: path) == "// from another editor\n")
        try browser.click("#keep-mine")
        try browser.wait(for: "The other version is in", in: "#save-state")
        #expect(try Files.text(at: path) == "// typed while there was no server\n")

        try sandbox.write("oplab-work/\(step).swift", "// and again\n")
        try waitUntil("the page has the edit") { try browser.editorText == "// and again\n" }
    }

    @Test func aPhotoListShowsItsPicturesAndScrolls() throws {
        let served = try serve(at: "photo-list/scroll")
        try browser.click("[data-area=choices] button")
        try browser.wait(for: ".list.scrollable:focus")
        try waitUntil("a picture is drawn") { try browser.holds("document.querySelector('.list img')?.naturalWidth") }
        // The first line of the drawing says whether the list is being dragged.
        let topRow = "parseInt(document.querySelector('[data-area=list] .drawing > :nth-child(2)').textContent)"
        #expect(try browser.holds("\(topRow) === 0"))
        try browser.press(Browser.Key.down)
        try waitUntil("the list moves") { try browser.holds("\(topRow) === 1") }
        try browser.click("#finish-scrolling")
        try browser.waitUntilReady()
        #expect(try browser.errors() == [])
        withExtendedLifetime(served) {}
    }

    @Test func thePageChangesItsLanguageAndFitsAPhone() throws {
        let served = try serve(at: "state-tracking/four-notifications")
        let phone = try Browser(sandbox, width: 390)
        try browser.choose("next")
        try phone.open(served.url)
        try phone.wait(for: "[data-area=rows] tr")
        #expect(try phone.holds("document.documentElement.scrollWidth <= 390"))
        try phone.click("[lang=ko]")
        try phone.wait(for: "html[lang=ko] body[data-state=ready]")
        #expect(try phone.text(of: "#open-contents, h1").contains(/\p{Hangul}.*\n.*\p{Hangul}/))
    }

    @Test func anExportStepsAndKeepsPrintedTextAsText() throws {
        let printed = "</script><img src=x onerror=\"document.title='owned'\">"
        try sandbox.write("a.swift", job(main: "print(#\"\(printed)\"#)"))
        #expect(try sandbox.oplab("export", "a.swift", "--output", "page.html").status == 0)
        #expect(try !Files.text(at: "\(sandbox.home)/page.html").contains(/https?:\/\//))
        try browser.open("file://\(sandbox.home)/page.html")
        try browser.click("[data-key=n]")
        #expect(try browser.text(of: ".now strong").hasSuffix("will isExecuting"))
        try browser.press("ft")
        #expect(try browser.text(of: ".now strong").hasSuffix("never finished."))
        #expect(try browser.holds("document.documentElement.style.colorScheme === 'dark'"))
        #expect(try browser.text(of: ".log").contains(printed) && !browser.has("img") && browser.errors() == [])
    }

    @Test func aHandoutMarksAGuessAndOffersItsFiles() throws {
        #expect(try sandbox.oplab("handout", "pages", "--lessons", releasedPack).status == 0)
        let name = try #require(Files.names(in: "\(sandbox.home)/pages").first { $0.contains("mine") })
        try browser.open("file://\(sandbox.home)/pages/\(name)")
        #expect(try browser.text(of: ".marking").allSatisfy(\.isWhitespace))
        try browser.click("[data-label=a]")
        #expect(try browser.text(of: ".marking").contains("Not quite"))
        #expect(try browser.has("[data-label=b].happened") && browser.has("a[download$='.swift']"))
        #expect(try browser.errors() == [])
    }

    @Test func twoTabsLoseNeithersUnsavedText() throws {
        let step = "forgotten-finish/every-path"
        var served = try serve(at: step)
        let tabs = try (0..<2).map { _ in
            let tab = try browser.openTab(served.url)
            try browser.waitUntilReady(at: step)
            return tab
        }
        served.process.stop()
        for (number, tab) in tabs.enumerated() {
            try browser.show(tab: tab)
            try browser.paste("// tab \(number)")
            try browser.open("about:blank")
        }
        served = try Served(sandbox, port: served.port)
        try browser.open(served.url)
        let folder = "\(sandbox.home)/oplab-work/forgotten-finish"
        try waitUntil("both are on the disk") {
            Set(Files.names(in: folder).compactMap { try? Files.text(at: "\(folder)/\($0)") })
                .isSuperset(of: ["// tab 0", "// tab 1"])
        }
    }

    @Test func signingOutDuringAConflictKeepsBothTexts() throws {
        let step = "forgotten-finish/every-path"
        var served = try serve(at: step)
        served.process.stop()
        try browser.paste("// mine")
        try sandbox.write("oplab-work/\(step).swift", "// theirs")
        served = try Served(sandbox, port: served.port)
        try browser.open(served.url)
        try browser.wait(for: "#conflict:not([hidden])")
        try browser.value(of: "document.querySelector('#sign-out').click()")
        let folder = "\(sandbox.home)/oplab-work/forgotten-finish"
        try waitUntil("both are on the disk") {
            Set(Files.names(in: folder).compactMap { try? Files.text(at: "\(folder)/\($0)") }) == [
                "// mine", "// theirs",
            ]
        }
        withExtendedLifetime(served) {}
    }

    @Test func anotherPortIsSentNoSecret() throws {
        let served = try serve()
        let listener = try Listener(host: "127.0.0.1", port: 0)
        let limits = HTTPServer.Limits(bodyBytes: 0, connections: 10, connectionsFromOneAddress: 10, idleSeconds: 5)
        let other = try HTTPServer(on: listener, limits: limits) { request in
            let sent = ["Cookie", "Authorization", "Referer"].compactMap(request.header)
            return HTTPResponse(type: "text/html", text: "<p id=sent>\(sent.count) headers</p>")
        }
        try browser.value(of: "location.assign(given)", given: "http://127.0.0.1:\(listener.port)/")
        try browser.wait(for: "#sent")
        #expect(try browser.text(of: "#sent") == "0 headers" && browser.holds("localStorage.length === 0"))
        withExtendedLifetime((served, other)) {}
    }
}
