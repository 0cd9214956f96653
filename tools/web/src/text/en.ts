// The page's words in English. pirkit's own messages are shown as the command line prints them.

const number = (count: number): string => count.toLocaleString("en");
const counted = (count: number, one: string, many = `${one}s`): string =>
  `${number(count)} ${count === 1 ? one : many}`;

export const en = {
  title: "pirkit: convert a PaddlePaddle model in your browser",
  tagline: "PaddlePaddle model converter",
  language: "Language",
  number,
  cancel: "Cancel",
  cancelled: "Cancelled.",
  retry: "Try again",
  footer: "Everything runs in this tab. Your files never leave your computer.",
  licences: "Licences",
  dropNow: "Drop to open",
  needsServer:
    "Browsers do not run this page from a file. Serve its folder from any web server, or run tools/dev web.",

  start: {
    heading: "Make a Paddle model run where you need it",
    lead: "See which Paddle releases and runtimes can run your model, convert it for one of them, and check that it still gives the same outputs.",
    drop: "Drop a model’s files or its folder here",
    kinds: "A .pdmodel or .json program, with its .pdiparams weights",
    files: "Choose files",
    folder: "Choose a folder",
    limit: (limit: string) => `Up to ${limit}. Nothing is uploaded.`,
    examples: "Or try an example",
    failed: "This model could not be opened",
    empty: "That folder holds no files.",
    several: "These files hold several models. Which one should be opened?",
    tooLarge: "This model is too large for the browser",
    excess: {
      model: (size: string, limit: string) =>
        `Its files have ${size}, and the page takes up to ${limit}.`,
      program: (size: string, limit: string) =>
        `Its program has ${size}, and the page takes programs of up to ${limit}.`,
    },
    instead: "The pirkit program has no such limit. Run this instead:",
  },

  examples: {
    classifier: {
      name: "Image classifier",
      about: "Exported by Paddle 3.3. Older releases and other runtimes need it converted.",
    },
    convnet: {
      name: "Legacy convnet",
      about: "A Paddle 2.6 .pdmodel with a free batch size and a batch norm to fold.",
    },
    loop: { name: "Loop", about: "A while loop, which shows how the graph draws control flow." },
  },

  activities: {
    loading: "Loading pirkit…",
    reading: "Reading the model…",
    cutting: "Cutting…",
    renaming: "Renaming…",
    converting: "Converting…",
    simplifying: "Simplifying…",
    packing: "Packing the archive…",
    checking: "Running both models…",
    drawing: "Laying out the graph…",
  },

  failure: {
    browser:
      "The browser could not finish this. It may have run out of memory, or failed to load a part of the page.",
    command: "The command was:",
  },

  command: { copy: "Copy", copied: "Copied", label: "Command line" },

  model: {
    another: "Open another model",
    views: "Views of the model",
    tabs: { overview: "Overview", convert: "Convert", graph: "Graph", text: "Text" },
    subject: "Model to show",
    original: "Original",
    result: "Result",
  },

  weights: {
    missing: "The weights file is missing",
    ask: (name: string) =>
      `Choose or drop ${name}. Without it you can look at the model, but a conversion writes only the program.`,
    faulty: "These weights do not fit the model",
    choose: "Choose the weights",
  },

  overview: {
    format: "Format",
    formats: { pdmodel: "Legacy .pdmodel", json: "PIR JSON", pir: "PIR text" },
    writtenBy: "Written by",
    unknown: "Unknown",
    ops: "Ops",
    parameters: "Parameters",
    weights: "Weights",
    none: "None",
    missing: "Missing",
    faulty: "Do not fit",
    where: "Where it runs",
    kinds: { release: "Paddle releases", runtime: "Other runtimes" },
    convert: "Convert",
    convertFor: (title: string) => `Convert for ${title}`,
    why: (count: number) => counted(count, "more reason"),
    opKinds: (count: number) => `${counted(count, "kind")} of op`,
  },

  runs: { "as-is": "Runs as it is", "after-conversion": "Needs converting", no: "Cannot run" },
  sides: { input: "Inputs", output: "Outputs" },

  convert: {
    where: "Where is it to run?",
    same: "Same as now",
    sameAbout: "Keeps the format",
    cannot: "As it stands, the model cannot run there. Fixed input sizes or a cut may help.",
    ports: "Input sizes and names",
    portsAbout: "Type a size to fix it, or clear it to let it vary. Type over a name to change it.",
    optional: "Optional",
    nameOf: {
      input: (name: string) => `Name of the input ${name}`,
      output: (name: string) => `Name of the output ${name}`,
    },
    sizeOf: (name: string, axis: number) => `Size ${axis} of ${name}`,
    any: "any",
    badSize: "A size is a whole number, or empty.",
    badName: "A name cannot hold “=”.",
    cut: "Keep only a part",
    cutAbout: "Name the values at which the new model starts and ends.",
    pick: "Pick them in the graph",
    cutSides: { input: "Start at", output: "End at" },
    cutDefaults: { input: "The model’s inputs", output: "The model’s outputs" },
    add: "Add",
    addTo: (side: string) => `Add to “${side}”`,
    remove: (name: string) => `Remove ${name}`,
    badCut: "The model cannot be cut there",
    more: "Options",
    simplify: "Simplify",
    simplifyAbout: "Folds constants and batch norms, and removes needless ops.",
    keepUnknown: "Keep unknown ops",
    keepUnknownAbout: "For custom ops that your runtime provides.",
    result: "Result",
    commandAbout: "The page runs exactly this. In a terminal, it writes the same files.",
    invalid: "Correct the marked entries first.",
    start: "Convert",
    failed: "The model could not be converted",
    done: "Converted",
    warned: (count: number) => `Converted, with ${counted(count, "warning")}`,
    download: (name: string) => `Download ${name}`,
    notes: "What pirkit reported",
  },

  check: {
    heading: "Check against the original",
    agreements: {
      same: "The outputs agree",
      rounding: "The outputs differ only by rounding",
      random: "The outputs differ only by random draws",
      different: "The outputs differ",
    },
    method: "pirkit’s interpreter ran both models on the same random inputs.",
    ofCut: "The original was cut at the same values.",
    seeded: "Both used the same made-up weights.",
    equal: "equal",
    error: (error: string) => `largest error ${error}`,
    parting: "They first part at:",
    notChecked: "The result has not been checked",
    tooLarge: (limit: string) => `The browser checks models of up to ${limit}. Run this instead:`,
    start: "Check now",
  },

  graph: {
    failed: "The graph could not be drawn",
    label: "Graph. Use the arrow keys to move from op to op.",
    search: "Search by name or op",
    found: (count: number) => (count === 0 ? "Nothing found" : counted(count, "match", "matches")),
    firstOnly: (count: number) => `; the first ${count} are listed`,
    range: (first: number, last: number, total: number) =>
      `Nodes ${number(first)}–${number(last)} of ${number(total)}`,
    earlier: "Earlier nodes",
    later: "Later nodes",
    zoomIn: "Zoom in",
    zoomOut: "Zoom out",
    fit: "Fit",
    hint: "Select an op to see what it reads and gives, or to cut the model there.",
    details: "Selected op",
    showText: "Show in the text",
    gives: "Gives",
    reads: "Reads",
    readBy: "Read by",
    andMore: (count: number) => `and ${number(count)} more`,
    cutHere: { input: "Start here", output: "End here" },
    inRegion: (title: string) => `Inside “${title}”, which a cut keeps or drops whole.`,
    cutPoints: (count: number) => `${counted(count, "cut point")} chosen`,
    toConvert: "Go to Convert",
  },

  text: {
    failed: "The text could not be shown",
    label: "The program as text",
    search: "Search by name or text",
    position: (index: number, count: number) => `${number(index)} of ${number(count)}`,
    lines: (count: number) => counted(count, "line"),
    previous: "Previous match",
    next: "Next match",
  },
};

export type Words = typeof en;
