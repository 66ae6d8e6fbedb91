openapi: 3.0.3
info: {title: Depot, version: "1"}
servers:
  - url: "http://127.0.0.1:{port}/v2"
    variables: {port: {default: "PORT"}}
paths:
  /parcels:
    get:
      operationId: listParcels
      summary: Lists parcels.
      parameters:
        - {name: user_id, in: query, required: true, schema: {type: string}}
        - {name: status, in: query, schema: {type: string, enum: [open, closed]}}
        - {name: since, in: query, schema: {type: string, format: date-time}}
        - {name: page, in: query, schema: {type: integer}}
        - {name: filter, in: query, schema: {type: object}}
      responses:
        200:
          description: A page.
          content:
            application/json:
              schema:
                properties:
                  items: {type: array, items: {$ref: "#/components/schemas/Parcel"}}
    post:
      operationId: addParcel
      parameters:
        - {name: kilos, in: query, schema: {type: boolean}}
        - {name: Idempotency-Key, in: header, required: true, schema: {type: string}}
      requestBody:
        required: true
        content:
          application/json:
            schema:
              allOf: [{$ref: "#/components/schemas/Parcel"}]
              required: [id]
  /parcels/{id}:
    parameters: [{$ref: "#/components/parameters/Id"}]
    delete: {}
    put:
      operationId: uploadLabel
      requestBody: {content: {multipart/form-data: {schema: {type: object}}}}
    patch:
      operationId: mend
      requestBody: {content: {application/json: {schema: {$ref: "other.yaml#/Patch"}}}}
components:
  parameters:
    Id: {name: id, in: path, required: true, schema: {type: string}}
  schemas:
    Parcel:
      type: object
      required: [id, kilos]
      properties:
        id: {type: integer, readOnly: true}
        kilos: {type: number, minimum: 0}
        note: {type: string, nullable: true}
        tag: {type: string}
        inside: {type: array, items: {$ref: "#/components/schemas/Parcel"}}
