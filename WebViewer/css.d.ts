/** esbuild bundles each imported style sheet; such an import has no exports. */
declare module '*.css' {}
