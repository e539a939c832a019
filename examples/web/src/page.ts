// The elements of index.html. Every word goes in as `textContent`, so a file's name is never read as markup.

function element<Kind extends HTMLElement>(id: string, kind: new () => Kind): Kind {
    const found = document.getElementById(id);
    if (!(found instanceof kind)) {
        throw new Error(`the page has no ${kind.name} named ${id}`);
    }
    return found;
}

export const part = (id: string): HTMLElement => element(id, HTMLElement);
export const button = (id: string): HTMLButtonElement => element(id, HTMLButtonElement);
export const input = (id: string): HTMLInputElement => element(id, HTMLInputElement);
export const select = (id: string): HTMLSelectElement => element(id, HTMLSelectElement);
export const canvas = element('canvas', HTMLCanvasElement);

export const radios = (id: string): HTMLInputElement[] => [...part(id).querySelectorAll('input')];

export function write(id: string, text: string): void {
    if (part(id).textContent !== text) {
        part(id).textContent = text;
    }
}

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));

/** It stays until the next thing that the user does. No text takes it away. */
export function notify(text = ''): void {
    write('notice', text);
    part('notice').hidden = text === '';
}

/** Covers the page, for what it cannot go on from. */
export function giveUp(why: string): void {
    part('loading').hidden = false;
    part('progress').hidden = true;
    write('stage', why);
}

/** Lets the browser show what has changed, before work that holds it up. */
export const repaint = (): Promise<void> =>
    new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
