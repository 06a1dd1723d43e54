import Course
import Messages

/// The text of a lesson.
package struct StepView {
    let layout: Layout

    package init(_ layout: Layout) { self.layout = layout }

    /// All that is shown before the step's run.
    package func opening(of step: Step, address: String) -> [Text] {
        var files: [String] = []
        for file in step.excerpts.map(\.file) + [step.example?.file].compactMap(\.self) where !files.contains(file) {
            files.append(file)
        }
        let parts =
            [[heading("\(address)  \(step.title)", aside: files.joined(separator: ", "))], render(step.opening)]
            + [step.prediction.map(question) ?? []]
        return Array(parts.filter { !$0.isEmpty }.joined(separator: [""]))
    }

    package func heading(_ title: String, aside: String = "") -> Text {
        let rule = layout.symbol("─", or: "-")
        let left = (Text("\(rule)\(rule) ", .faint) + Text(title, .heading) + " ").truncated(to: layout.proseWidth)
        let right = Text(
            aside.isEmpty || left.width + aside.displayWidth + 3 > layout.proseWidth ? "" : " \(aside)", .faint)
        return left + Text(String(repeating: rule, count: layout.proseWidth - left.width - right.width), .faint) + right
    }

    package func render(_ blocks: [Block]) -> [Text] { render(blocks, width: layout.proseWidth, gap: [""]) }

    private func render(_ blocks: [Block], width: Int, gap: [Text]) -> [Text] {
        Array(blocks.map { render($0, width: width) }.joined(separator: gap))
    }

    private func render(_ block: Block, width: Int) -> [Text] {
        switch block {
        case .paragraph(let prose): return text(prose).wrapped(to: width)
        case .heading(let prose): return text(prose).styled(.strong).wrapped(to: width)
        case .quote(let blocks):
            return render(blocks, width: width - 2, gap: [""]).map { Text(layout.symbol("│ ", or: "| "), .faint) + $0 }
        case .list(let items, let isOrdered):
            return items.enumerated().flatMap { index, item in
                let bullet = Text(isOrdered ? " \(index + 1). " : " \(layout.symbol("•", or: "-")) ")
                return render(item, width: width - bullet.width, gap: []).enumerated().map {
                    ($0 == 0 ? bullet : .spaces(bullet.width)) + $1
                }
            }
        case .code(let source, let isSwift):
            let lines = CodeView(source).lines.map { isSwift ? $0 : Text($0.string) }
            return lines.flatMap { $0.wrapped(to: width, first: "    ") }
        case .excerpt(let excerpt): return CodeView(excerpt.source.text).render(excerpt.ranges, in: layout)
        }
    }

    /// Without colour, code keeps its backquotes.
    package func text(_ prose: Prose) -> Text {
        prose.pieces.reduce("") { text, piece in
            switch piece.role {
            case .plain: text + Text(piece.text)
            case .strong: text + Text(piece.text, .strong)
            case .emphasis: text + Text(piece.text, .emphasis)
            case .code: text + Text(layout.hasColour ? piece.text : "`\(piece.text)`", .code)
            }
        }
    }

    private func question(_ prediction: Prediction) -> [Text] {
        (Text(tr("Predict:") + " ", .warning) + text(prediction.question)).wrapped(to: layout.proseWidth)
            + prediction.texts.enumerated().flatMap { index, prose in
                text(prose).wrapped(to: layout.proseWidth, first: Text("  \(prediction.label(index))) ", .strong))
            }
    }

    package func verdict(_ marking: Marking, of prediction: Prediction) -> [Text] {
        var happened = marking.happened.map(prediction.label).joined(separator: " ")
        // By now the question may have scrolled away.
        if case .choice(let options) = prediction.form, let held = marking.happened.first {
            happened = "\(prediction.label(held))) \(options[held].text.string)"
            if happened.last == "." { happened.removeLast() }
        }
        var sentence: Text =
            switch marking.verdict {
            case .right: Text(tr("Right: \(happened)."), .good)
            case .legal: Text(tr("That could happen too. This run gave \(happened)."), .good)
            case .wrong where happened.isEmpty, .unanswered where happened.isEmpty:
                Text(tr("This run gave none of those."), .warning)
            case .wrong: Text(tr("Not quite: the run gave \(happened)."), .warning)
            case .unanswered: Text(tr("The run gave \(happened)."), .strong)
            }
        // A reason belongs to what was chosen, and must not read as if it explained what happened.
        var rebuttal: [Text] = []
        if let reason = marking.reason, let chosen = marking.chosen, chosen != marking.happened {
            let label = Text(tr("You said \(chosen.map(prediction.label).joined(separator: " ")):") + " ", .strong)
            rebuttal = (label + text(reason)).wrapped(to: layout.proseWidth)
        } else if let reason = marking.reason {
            sentence += " " + text(reason)
        }
        if case .order = prediction.form {
            let luck = marking.luckyPairs.map { tr("\($0[0] + 1) before \($0[1] + 1)") }.joined(separator: ", ")
            sentence +=
                " "
                + Text(
                    luck.isEmpty ? tr("All of that order is guaranteed.") : tr("Luck: \(luck). The rest is guaranteed.")
                )
        } else if marking.isLuck {
            sentence += " " + Text(tr("Which of them you get is luck."))
        }
        return sentence.wrapped(to: layout.proseWidth) + rebuttal
    }
}
