//! html5gum, through its callback emitter, which lends strings, and with error checks turned off.

use std::convert::Infallible;

use html5gum::emitters::callback::{Callback, CallbackEmitter, CallbackEvent};
use html5gum::{Emitter, ForwardingEmitter, Span, State, Tokenizer};

use crate::{Content, ContentTracker, Tally, Task};

struct Reader<'a> {
    seen: &'a mut Tally,
    tracker: ContentTracker,
    tag_name: Vec<u8>,
    next_state: Option<State>,
}

impl Callback<Infallible, ()> for Reader<'_> {
    fn handle_event(&mut self, event: CallbackEvent<'_>, _: Span<()>) -> Option<Infallible> {
        match event {
            CallbackEvent::OpenStartTag { name } => {
                self.seen.read(name);
                name.clone_into(&mut self.tag_name);
            }
            CallbackEvent::CloseStartTag { self_closing } => {
                self.seen.elements += 1;
                self.next_state = match self.tracker.start_tag(&self.tag_name, self_closing) {
                    Content::Data => None,
                    Content::Rcdata => Some(State::RcData),
                    Content::Rawtext => Some(State::RawText),
                    Content::Script => Some(State::ScriptData),
                    Content::Plaintext => Some(State::PlainText),
                };
            }
            CallbackEvent::EndTag { name } => {
                self.seen.end_tags += 1;
                self.seen.read(name);
                self.tracker.end_tag(name);
            }
            CallbackEvent::AttributeName { name } => {
                self.seen.attributes += 1;
                self.seen.read(name);
            }
            CallbackEvent::AttributeValue { value }
            | CallbackEvent::String { value }
            | CallbackEvent::Comment { value } => self.seen.read(value),
            _ => {}
        }
        None
    }
}

/// Borrows the emitter, so that its buffers serve every page.
struct Driver<'e, 'a>(&'e mut CallbackEmitter<Reader<'a>>);

impl ForwardingEmitter for Driver<'_, '_> {
    type Token = Infallible;

    fn inner(&mut self) -> &mut impl Emitter<Token = Infallible> {
        self.0
    }

    fn should_emit_errors(&mut self) -> bool {
        false
    }

    fn emit_current_tag(&mut self) -> Option<State> {
        let _ = self.0.emit_current_tag();
        self.0.callback_mut().next_state.take()
    }
}

#[unsafe(no_mangle)]
extern "C" fn run_html5gum_tokenize(task: &Task, seen: &mut Tally) -> bool {
    let tracker = ContentTracker::default();
    let reader = Reader { seen, tracker, tag_name: Vec::new(), next_state: None };
    let mut emitter = CallbackEmitter::new(reader);
    for page in task.pages() {
        emitter.callback_mut().tracker = ContentTracker::default();
        let Ok(()) = Tokenizer::new_with_emitter(page, Driver(&mut emitter)).finish();
    }
    true
}
