import Course
import HTTP
import Platform
import Testing

@testable import TestSupport

/// The pages, as a learner uses them.
@Suite(.needsBrowser)
struct BrowserTests {
    let sandbox: Sandbox
    let course: Course
    let browser: Browser

    init() async throws {
        sandbox = try Sandbox()
        course = try Course.builtIn
        browser = try await Browser(sandbox)
    }

    func serve(at step: String? = nil) async throws -> Served {
        let served = try await Served(sandbox)
        try await browser.open(served.url)
        try await browser.waitUntilReady()
        if let step {
            try await browser.enter("open \(step)")
            try await browser.waitUntilReady(at: step)
        }
        return served
    }

    @Test(.slow) func theFirstFourLessonsAreDoneByClicking() async throws {
        try await browser.keepStill()
        let served = try await serve()
        let positions = course.positions.filter { firstLessons.contains(course.lessons[$0.lesson].id) }
        for position in positions {
            let step = course[position]
            try await browser.waitUntilReady(at: course.key(position))
            if let exercise = step.exercise {
                try await browser.choose("run")
                #expect(try await !browser.text(of: "[data-area=results]").contains("Passed"))
                #expect(try await browser.has("body:has(.scenarios li) [data-area=run] .player"))
                try await browser.paste(exercise.folder.source("solution.swift").text)
                try await browser.choose("run")
                #expect(try await browser.text(of: "[data-area=results]").contains("Passed"))
            } else if step.prediction != nil {
                try await browser.act {
                    for label in guess(step).split(separator: ",") {
                        try await browser.click("[data-label='\(label)']")
                    }
                }
                #expect(try await browser.has(".prediction.answered"))
                #expect(try await browser.has("[data-area=explanation] .marking"))
            } else if step.example != nil {
                try await browser.choose("next")
            }
            if step.example != nil { #expect(try await browser.has("[data-area=run] tr[data-t]"), "\(step.id)") }
            try await browser.choose("next")
        }
        let progress = try savedProgress(sandbox.progressPath)
        #expect(positions.map(course.key).filter { progress.steps[$0] != .done } == [])
        #expect(try await browser.errors() == [])
        withExtendedLifetime(served) {}
    }

    @Test(.slow) func aRunIsSeenAsItGoesAndCanBeStopped() async throws {
        let served = try await serve(at: "naive-queue/first-trace")
        try await browser.paste(
            "import Foundation\nOperationQueue().addOperation { while true { print(\"on\"); sleep(1) } }")
        try await browser.type("run --timeout 100" + Browser.Key.enter, into: "#line")
        try await browser.wait(for: "body[data-state=busy] [data-area=rows] tr.kvo")
        try await browser.wait(for: "[data-area=run] .timeline .axis")
        try await browser.click("#stop")
        try await browser.waitUntilReady()
        #expect(try await browser.has(".outcome.interrupted"))
        withExtendedLifetime(served) {}
    }

    @Test(.slow) func findingsAndCompileErrorsStandAtTheirLines() async throws {
        let served = try await serve(at: "naive-queue/first-trace")
        try await browser.paste(caseText("forgets-finish"))
        try await browser.act { try await browser.click(".editor .primary") }
        try await browser.wait(for: "never-finished", in: ".CodeMirror .pin")
        try await browser.enter("step")
        try await browser.press("f")
        try await browser.wait(for: ".CodeMirror .here")
        try await browser.paste("let count: Int = \"<img src=x>\"\n")
        try await browser.act { try await browser.click(".editor .primary") }
        try await browser.wait(for: "cannot convert", in: ".CodeMirror .pin")
        #expect(try await !browser.has("img"))
        #expect(try await browser.errors() == [])
        withExtendedLifetime(served) {}
    }

    @Test(.slow) func theKeyboardAloneGoesOnGuessesAndTypesSwift() async throws {
        let served = try await serve()
        try await browser.act { try await browser.press(Browser.Key.enter) }
        try await browser.waitUntilReady(at: "naive-queue/first-trace")
        try await browser.enter("open forgotten-finish/hang")
        try await browser.value(of: "document.activeElement.blur()")
        try await browser.act { try await browser.press("a") }
        #expect(try await browser.has(".prediction.answered [data-label=a][aria-pressed=true]"))
        try await browser.enter("edit")
        try await browser.press(Browser.Key.escape)
        #expect(try await browser.has(".editor .primary:focus"))
        try await browser.enter("6 * 7")
        #expect(try await browser.text(of: ".output").contains("Int = 42"))
        withExtendedLifetime(served) {}
    }

    @Test(.slow) func textAndPlaceOutliveALostConnectionAReloadAndAnEditElsewhere() async throws {
        let step = "forgotten-finish/every-path"
        let path = "\(sandbox.home)/oplab-work/\(step).swift"
        var served = try await serve(at: step)
        served.process.stop()
        try await browser.paste("// typed while there was no server\n")
        try await browser.wait(for: "#offline:not([hidden])")
        try sandbox.write("oplab-work/\(step).swift", "// from another editor\n")

        served = try await Served(sandbox, port: served.port)
        try await browser.open(served.url)
        try await browser.waitUntilReady(at: step)
        try await browser.wait(for: "#conflict:not([hidden])")
        #expect(try await browser.editorText == "// typed while there was no server\n")
        #expect(try Files.text(at: path) == "// from another editor\n")
        try await browser.click("#keep-mine")
        try await browser.wait(for: "The other version is in", in: "#save-state")
        #expect(try Files.text(at: path) == "// typed while there was no server\n")

        try sandbox.write("oplab-work/\(step).swift", "// and again\n")
        try await waitUntil("the page has the edit") { try await browser.editorText == "// and again\n" }
    }

    @Test(.slow) func aPhotoListShowsItsPicturesAndScrolls() async throws {
        let served = try await serve(at: "photo-list/scroll")
        try await browser.click("[data-area=choices] button")
        try await browser.wait(for: ".list.scrollable:focus")
        try await waitUntil("a picture is drawn") {
            try await browser.holds("document.querySelector('.list img')?.naturalWidth")
        }
        // The first line of the drawing says whether the list is being dragged.
        let topRow = "parseInt(document.querySelector('[data-area=list] .drawing > :nth-child(2)').textContent)"
        #expect(try await browser.holds("\(topRow) === 0"))
        try await browser.press(Browser.Key.down)
        try await waitUntil("the list moves") { try await browser.holds("\(topRow) === 1") }
        try await browser.click("#finish-scrolling")
        try await browser.waitUntilReady()
        #expect(try await browser.errors() == [])
        withExtendedLifetime(served) {}
    }

    @Test(.slow) func thePageChangesItsLanguageAndFitsAPhone() async throws {
        let served = try await serve(at: "state-tracking/four-notifications")
        let phone = try await Browser(sandbox, width: 390)
        try await browser.choose("next")
        try await phone.open(served.url)
        try await phone.wait(for: "[data-area=rows] tr")
        #expect(try await phone.holds("document.documentElement.scrollWidth <= 390"))
        try await phone.click("[lang=ko]")
        try await phone.wait(for: "html[lang=ko] body[data-state=ready]")
        #expect(try await phone.text(of: "#open-contents, h1").contains(/\p{Hangul}.*\n.*\p{Hangul}/))
    }

    @Test func anExportStepsAndKeepsPrintedTextAsText() async throws {
        let printed = "</script><img src=x onerror=\"document.title='owned'\">"
        try sandbox.write("a.swift", job(main: "print(#\"\(printed)\"#)"))
        #expect(try await sandbox.oplab("export", "a.swift", "--output", "page.html").status == 0)
        #expect(try !Files.text(at: "\(sandbox.home)/page.html").contains(/https?:\/\//))
        try await browser.open("file://\(sandbox.home)/page.html")
        try await browser.click("[data-key=n]")
        #expect(try await browser.text(of: ".now strong").hasSuffix("will isExecuting"))
        try await browser.press("ft")
        #expect(try await browser.text(of: ".now strong").hasSuffix("never finished."))
        #expect(try await browser.holds("getComputedStyle(document.documentElement).colorScheme === 'dark'"))
        #expect(try await browser.text(of: ".log").contains(printed))
        #expect(try await !browser.has("img"))
        #expect(try await browser.errors() == [])
    }

    @Test(.slow) func aHandoutMarksAGuessAndOffersItsFiles() async throws {
        #expect(try await sandbox.oplab("handout", "pages", "--lessons", releasedPack).status == 0)
        let name = try #require(Files.names(in: "\(sandbox.home)/pages").first { $0.contains("mine") })
        try await browser.open("file://\(sandbox.home)/pages/\(name)")
        #expect(try await browser.text(of: ".marking").allSatisfy(\.isWhitespace))
        try await browser.click("[data-label=a]")
        #expect(try await browser.text(of: ".marking").contains("Not quite"))
        #expect(try await browser.has("[data-label=b].happened"))
        #expect(try await browser.has("a[download$='.swift']"))
        #expect(try await browser.errors() == [])
    }

    @Test(.slow) func twoTabsLoseNeithersUnsavedText() async throws {
        let step = "forgotten-finish/every-path"
        var served = try await serve(at: step)
        let tabs = try await (0..<2).mapInTurn { _ in
            let tab = try await browser.openTab(served.url)
            try await browser.waitUntilReady(at: step)
            return tab
        }
        served.process.stop()
        for (number, tab) in tabs.enumerated() {
            try await browser.show(tab: tab)
            try await browser.paste("// tab \(number)")
            try await browser.open("about:blank")
        }
        served = try await Served(sandbox, port: served.port)
        try await browser.open(served.url)
        let folder = "\(sandbox.home)/oplab-work/forgotten-finish"
        try await waitUntil("both are on the disk") {
            Set(Files.names(in: folder).compactMap { try? Files.text(at: "\(folder)/\($0)") })
                .isSuperset(of: ["// tab 0", "// tab 1"])
        }
    }

    @Test(.slow) func signingOutDuringAConflictKeepsBothTexts() async throws {
        let step = "forgotten-finish/every-path"
        var served = try await serve(at: step)
        served.process.stop()
        try await browser.paste("// mine")
        try sandbox.write("oplab-work/\(step).swift", "// theirs")
        served = try await Served(sandbox, port: served.port)
        try await browser.open(served.url)
        try await browser.wait(for: "#conflict:not([hidden])")
        try await browser.value(of: "document.querySelector('#sign-out').click()")
        let folder = "\(sandbox.home)/oplab-work/forgotten-finish"
        try await waitUntil("both are on the disk") {
            Set(Files.names(in: folder).compactMap { try? Files.text(at: "\(folder)/\($0)") }) == [
                "// mine", "// theirs",
            ]
        }
        withExtendedLifetime(served) {}
    }

    @Test(.slow) func anotherPortIsSentNoSecret() async throws {
        let served = try await serve()
        let listener = try Listener(host: "127.0.0.1", port: 0)
        let limits = HTTPServer.Limits(bodyBytes: 0, connections: 10, connectionsFromOneAddress: 10, idleSeconds: 5)
        let other = try HTTPServer(on: listener, limits: limits) { request in
            let sent = ["Cookie", "Authorization", "Referer"].compactMap(request.header)
            return HTTPResponse(type: "text/html", text: "<p id=sent>\(sent.count) headers</p>")
        }
        try await browser.value(of: "location.assign(given)", given: "http://127.0.0.1:\(listener.port)/")
        try await browser.wait(for: "#sent")
        #expect(try await browser.text(of: "#sent") == "0 headers")
        #expect(try await browser.holds("localStorage.length === 0"))
        withExtendedLifetime((served, other)) {}
    }
}
