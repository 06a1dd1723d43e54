import Diagnosis
import Messages

extension FreePlay {
    /// Explains a move that would crash Foundation or do nothing, instead of making it.
    func refuseIfFatal(_ move: PlayMove) throws(Failure) {
        func entry(_ name: String) -> Entry? { entries.first { $0.name == name } }
        if let unknown = move.subjects.first(where: { entry($0) == nil }) {
            throw Failure(
                tr("There is no operation named \(unknown)."), typed: unknown, known: entries.map(\.name),
                otherwise: tr("Make it first: new \(unknown) async"))
        }
        let makeAnother = Advice.makeANewOperation
        switch move {
        case .new(let name, _, _) where entry(name) != nil:
            throw Failure(Message("There is an operation named \(name) already."), fix: Message("Choose another name."))
        case .after(let name, _) where runState[name]?.start != nil:
            throw Failure(
                Message("\(name) has started already, so a dependency would change nothing."),
                fix: Message("Add dependencies before it starts."))
        case .add(let names):
            guard
                let used = names.first(where: { name in entry(name)?.isUsed == true || names.count { $0 == name } > 1 })
            else { return }
            throw Failure(
                Message(
                    "\(used) would be added twice, or after starting. Foundation stops the program for that (enqueued-twice)."
                ), fix: makeAnother)
        case .start(let name) where entry(name)?.isUsed == true:
            throw Failure(
                Message("\(name) is in the queue or has started. Starting it by hand as well can crash Foundation."),
                fix: makeAnother)
        case .start(let name):
            let waiting = runState[name].map(runState.unfinishedDependencies)?.map(\.label) ?? []
            guard !waiting.isEmpty else { return }
            throw Failure(
                Message(
                    "\(name) still waits for \(list(waiting)). Foundation stops a program that starts an unready operation (started-unready)."
                ),
                fix: Advice.waitForReadiness)
        case .finish(let name) where entry(name)?.kind == .sync:
            throw Failure(
                Message("\(name) is synchronous, and finishes only when its main() returns."),
                fix: Message("Type wait."))
        case .finish(let name) where runState[name]?.finish != nil:
            throw Failure(Message("\(name) has finished already."))
        case .finish(let name) where runState[name]?.start == nil:
            throw Failure(
                Message(
                    "\(name) has not started. Finishing a queued operation before its start can crash Foundation (finished-unstarted)."
                ),
                fix: Message("Cancel it instead, or wait until it is executing."))
        default: break
        }
    }
}
