// The package has no types. These are the parts that gif.js uses.
declare module "gifenc" {
  interface Frame {
    palette?: number[][];
    /** In milliseconds. */
    delay: number;
    dispose: number;
    transparent?: boolean;
    transparentIndex?: number;
  }
  export function GIFEncoder(): {
    writeFrame(indices: Uint8Array, width: number, height: number, frame: Frame): void;
    finish(): void;
    bytesView(): Uint8Array<ArrayBuffer>;
  };
  export function quantize(rgba: Uint8Array, most: number): number[][];
  export function nearestColorIndex(palette: number[][], colour: number[]): number;
}
